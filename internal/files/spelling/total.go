package spelling

import "strings"

// TotalLabel says what the label of a row or column claims about it.
type TotalLabel uint8

// The claims of a label.
const (
	NotTotal   TotalLabel = iota
	MaybeTotal            // a total if it equals the sums, else an ordinary label
	Total
	Subtotal
	Statistic // a mean or the like
)

// TotalOf returns what a label claims.
func TotalOf(label string) TotalLabel {
	label = strings.ToLower(strings.Trim(label, " :*_."))
	if before, _, ok := strings.Cut(label, " ("); ok {
		label = before
	}
	switch label {
	case "total", "totals", "grand total", "column total", "column totals", "row total", "row totals", "sum", "sums", "σ", "∑",
		"gesamt", "summe", "insgesamt", "gesamtergebnis", "totale", "totaal", "totalt", "totaux", "total général", "total general", "suma", "合計", "合计", "итого":
		return Total
	case "subtotal", "sub-total", "sub total", "zwischensumme", "sous-total":
		return Subtotal
	case "all", "overall", "both", "combined", "":
		return MaybeTotal
	case "mean", "average", "avg", "median", "stdev", "std dev", "std. dev", "standard deviation":
		return Statistic
	}
	if strings.HasPrefix(label, "total ") || strings.HasSuffix(label, " total") {
		return MaybeTotal
	}
	return NotTotal
}
