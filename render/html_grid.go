package render

import (
	"cmp"
	"strconv"
	"strings"
)

// pointLayout lines up a column's numbers on the decimal point. If all end
// equally far after it they are simply set flush right. Otherwise each stands in
// a box of one width, indented by the digits that it lacks before the point.
type pointLayout struct {
	whole, rest float64 // the greatest widths before and after the point
	isRagged    bool
}

func (g *grid) pointLayout(column int) (layout pointLayout) {
	isFirst := true
	for _, row := range g.rows {
		if whole, rest, ok := splitNumber(row[column].text); ok {
			layout.isRagged = layout.isRagged || !isFirst && textWidth(rest) != layout.rest
			layout.whole, layout.rest, isFirst = max(layout.whole, textWidth(whole)), max(layout.rest, textWidth(rest)), false
		}
	}
	return layout
}

func digitsWide(width float64) string { return strconv.FormatFloat(width, 'f', 2, 64) + "ch" }

// classOf gives a column's alignment. Text longer than a few words may wrap.
func (g *grid) classOf(column int) string {
	const longestUnwrapped = 24
	switch g.align[column] {
	case alignLeft:
		for _, row := range g.rows {
			if text := row[column].text; len(text) > longestUnwrapped || text == "" && len(plainText(row[column].node)) > longestUnwrapped {
				return "l wrap"
			}
		}
		return "l"
	case "center":
		return "c"
	}
	return ""
}

func (w *htmlWriter) grid(g *grid) {
	w.open("figure", "class", "table", "id", g.id)
	if g.name != "" {
		w.raw("<figcaption>")
		w.caption(g.float)
		w.raw("</figcaption>\n")
	}
	w.open("div", "class", "scroll", "tabindex", "0", "role", "group", "aria-label", cmp.Or(g.name, "Table"))
	classes, layouts := make([]string, len(g.head)), make([]pointLayout, len(g.head))
	for i := range g.head {
		if classes[i] = g.classOf(i); g.align[i] == alignPoint {
			layouts[i] = g.pointLayout(i)
		}
	}
	w.raw("<table><thead>")
	if g.groups != nil {
		w.raw("<tr>")
		for _, above := range g.groups {
			w.headingCell(above, "class", "group", "colspan", strconv.Itoa(above.span))
		}
		w.raw("</tr>")
	}
	w.raw("<tr>")
	for i, heading := range g.head {
		if layouts[i].isRagged {
			classes[i] = "c"
		}
		w.headingCell(heading, "class", classes[i], "scope", "col")
	}
	w.raw("</tr></thead>\n<tbody>\n")
	for _, row := range g.rows {
		w.raw("<tr>")
		for i := range row {
			w.bodyCell(&row[i], i < g.keys, classes[i], layouts[i])
		}
		w.raw("</tr>\n")
	}
	w.raw("</tbody></table></div>")
	w.floatNotes(g.float)
	w.raw("</figure>\n")
}

func (w *htmlWriter) headingCell(heading cell, attributes ...string) {
	if heading.text == "" && (heading.node == nil || !heading.node.HasChildren()) {
		w.raw("<td></td>") // a screen reader takes an empty th for a fault
		return
	}
	w.open("th", attributes...)
	w.cellText(&heading)
	w.raw("</th>")
}

func (w *htmlWriter) bodyCell(c *cell, isKey bool, class string, layout pointLayout) {
	tag, scope, title := "td", "", ""
	if isKey && (c.text != "" || c.node != nil) {
		tag, scope = "th", "row"
	}
	if c.verdict != "" && strings.HasPrefix(c.text, signOf(c.verdict)) {
		class = "l sign " + c.verdict
		if c.text == signOf(c.verdict) {
			title = c.verdict
		}
	} else if c.verdict == "differs" {
		class = strings.TrimSpace(class + " differs")
	}
	w.open(tag, "class", class, "scope", scope, "title", title)
	if whole, _, ok := splitNumber(c.text); ok && layout.isRagged {
		w.raw(`<span class="point" style="width:`, digitsWide(layout.whole+layout.rest), `;text-indent:`, digitsWide(layout.whole-textWidth(whole)), `">`)
		w.cellText(c)
		w.raw("</span>")
	} else {
		w.cellText(c)
	}
	if c.marks != nil {
		w.raw("<sup>", strings.Join(c.marks, ","), "</sup>")
	}
	w.raw("</", tag, ">")
}

func (w *htmlWriter) cellText(c *cell) {
	if c.node != nil {
		w.node(c.node)
	} else {
		w.number(c.text)
	}
}
