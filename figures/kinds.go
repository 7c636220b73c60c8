package figures

// The kinds of layer. [Kinds] gives the roles of each.
const (
	Line        Kind = "line"
	Scatter     Kind = "scatter"
	Step        Kind = "step"
	Band        Kind = "band"
	StepBand    Kind = "step_band"
	Bar         Kind = "bar"
	Histogram   Kind = "histogram"
	Density     Kind = "density"
	Box         Kind = "box"
	BoxOutliers Kind = "box_outliers"
	Dots        Kind = "dots"
	Interval    Kind = "interval"
	Forest      Kind = "forest"
	Heatmap     Kind = "heatmap"
	Contour     Kind = "contour"
	Mosaic      Kind = "mosaic"
	Mark        Kind = "mark"
	Rule        Kind = "rule"
	AtRisk      Kind = "at_risk"
)

// KindInfo declares a kind, for validation, help and the schema.
type KindInfo struct {
	Kind               Kind
	Doc                string
	Required, Optional []Role
}

// Kinds lists every kind of layer.
var Kinds = []KindInfo{
	{Line, "A line through the points, from left to right.", []Role{X, Y}, []Role{By}},
	{Scatter, "A symbol at each point.", []Role{X, Y}, []Role{By, Text}},
	{Step, "A line that keeps each y until the next x, as a survival curve does.", []Role{X, Y}, []Role{By}},
	{Band, "A shaded band from low to high.", []Role{X, Low, High}, []Role{By}},
	{StepBand, "A band that keeps each low and high until the next x.", []Role{X, Low, High}, []Role{By}},
	{Bar, "A bar for each row, side by side within a category; horizontal if y holds the categories.", []Role{X, Y}, []Role{By, Low, High}},
	{Histogram, "The counts of a column's values in bins of equal width.", []Role{X}, []Role{By}},
	{Density, "A histogram of area 1, to lay a density curve over.", []Role{X}, []Role{By}},
	{Box, "Quartiles and range of y for each x; with no y, of the columns min, q1, median, q3 and max.", nil, []Role{X, Y, By}},
	{BoxOutliers, "Tukey's box plot, which shows each record that lies over 1.5 interquartile ranges from the box.", []Role{Y}, []Role{X, By}},
	{Dots, "A dot for each record, spread sideways within its category.", []Role{Y}, []Role{X, By}},
	{Interval, "An estimate with its interval from low to high; horizontal if y holds the categories.", []Role{X, Y, Low, High}, []Role{By}},
	{Forest, "A row for each y with the estimate x and its interval, drawn and also printed at the side.", []Role{X, Y, Low, High}, []Role{By}},
	{Heatmap, "A cell coloured by z at each x and y; with no roles, a matrix with labels in its first column.", nil, []Role{X, Y, Z}},
	{Contour, "Lines of equal z over a grid of x and y; with no roles, a matrix with labels in its first column.", nil, []Role{X, Y, Z}},
	{Mosaic, "A matrix of counts as tiles of proportional area, shaded by Pearson residual.", nil, nil},
	{Mark, "Points with labels beside them: the column text, or else the layer's label.", []Role{X, Y}, []Role{Text}},
	{Rule, "A vertical line at x or a horizontal one at y, with a label.", nil, []Role{X, Y, Text}},
	{AtRisk, "A strip under the axis with the number y still at risk at each time x.", []Role{X, Y}, []Role{By}},
}

// treatment returns what a description calls the kind, and the function that
// adds a layer of it to a chart.
func (k Kind) treatment() (noun string, add func(*chart, *layer) error) {
	switch k {
	case Line:
		return "line chart", (*chart).addLine
	case Step:
		return "step chart", (*chart).addLine
	case Band, StepBand:
		return "shaded band", (*chart).addBand
	case Scatter:
		return "scatter plot", (*chart).addPoints
	case Mark:
		return "marked points", (*chart).addPoints
	case Dots:
		return "dot plot", (*chart).addDots
	case Bar:
		return "bar chart", (*chart).addBars
	case Histogram, Density:
		return "histogram", (*chart).addHistogram
	case Box, BoxOutliers:
		return "box plot", (*chart).addBoxes
	case Interval:
		return "interval plot", (*chart).addIntervals
	case Forest:
		return "forest plot", (*chart).addIntervals
	case Heatmap:
		return "heat map", (*chart).addHeatmap
	case Contour:
		return "contour plot", (*chart).addContour
	case Mosaic:
		return "mosaic plot", (*chart).addMosaic
	case Rule:
		return "reference line", (*chart).addRule
	default:
		return "numbers at risk", (*chart).addAtRisk
	}
}
