package quantity

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"mkreport/internal/base/lazy"
)

// InCell names the numbers of a table's cell. The cell's shape is as package grid
// gives it, and headings are those of its column and row, the most telling first.
func InCell(shape string, headings ...string) []Name {
	gaps := strings.Split(shape, "#")
	names := make([]Name, len(gaps)-1)
	if len(names) == 0 {
		return nil
	}
	var stated []Found
	for _, heading := range headings {
		stated = InHeading(heading)
		count := len(stated)
		stated = slices.DeleteFunc(stated, func(f Found) bool { return isMistaken(f, shape, heading) })
		if name := OfHeading(heading); len(names) == 1 && name.Kind != Unknown && count < 2 && len(stated) == count {
			stated = []Found{{Name: name}}
		}
		if len(stated) > 0 {
			break
		}
	}
	// take returns the first stated name of some kind that no number has yet.
	take := func(wanted func(Kind) bool, otherwise Kind) Name {
		i := slices.IndexFunc(stated, func(f Found) bool { return wanted(f.Kind) })
		if i < 0 {
			return Name{Kind: otherwise}
		}
		name := stated[i].Name
		stated = slices.Delete(stated, i, i+1)
		return name
	}
	isAlone := len(names) == 1 && gaps[0] == ""
	for i := 0; i < len(names); i++ {
		before, after := gaps[i], gaps[i+1]
		isBracketed := strings.HasSuffix(before, "(")
		joint := strings.TrimPrefix(after, "%")
		switch {
		case len(stated) == 1 && stated[0].Kind == DF:
			names[i].Kind = DF
		case i+1 < len(names) && (joint == "~" || joint == "," && (isBracketed || len(names) == 2)):
			names[i].Kind, names[i+1].Kind = take(func(k Kind) bool { return k.IsPair() || k.IsEnd() }, From).Kind.Ends()
			i++
		case strings.HasPrefix(after, "%"):
			names[i] = take(func(k Kind) bool { return k == Share || isAlone && k == Index }, Share)
		case strings.HasSuffix(before, "±"):
			names[i] = take(Kind.IsSpread, Spread)
		case isBracketed && i == 2 && gaps[1] == "/":
			names[i].Kind = Share
		case isBracketed:
			names[i] = take(func(k Kind) bool {
				return k.Follows() && !k.IsPair() || k == Share || i > 0 && k == Count && names[0].Kind != Count
			}, Spread)
		case before == "/", after == "/", strings.HasPrefix(after, "(") && i+2 < len(gaps) && (gaps[i+2] == "%)" || isCountAndShare(stated) && gaps[i+2] == ")" && before == ""):
			names[i] = take(func(k Kind) bool { return k == Count }, Count)
		case isAlone && len(stated) > 1:
			names[i] = take(func(k Kind) bool { return k == P || k == Variance || k.IsEnd() }, Unknown)
			if names[i].Kind == Unknown {
				names[i] = stated[0].Name
			}
		default:
			names[i] = take(func(k Kind) bool { return !k.IsPair() && (isAlone || i > 0 || !k.IsSpread()) }, Unknown)
		}
	}
	return names
}

// isCountAndShare reports whether a heading is "%", or ends in "n (%)".
func isCountAndShare(stated []Found) bool {
	last := len(stated) - 1
	return last >= 0 && stated[last].Kind == Share && (last == 0 || stated[last-1].Kind == Count && !slices.ContainsFunc(stated, func(f Found) bool { return f.Kind.IsSpread() }))
}

var groupSize = lazy.Regexp(`\b[nN][\s\x{a0}]*=[\s\x{a0}]*(\d{1,9}(?:,\d{3}){0,3})(?:$|[^\d.])`)

// SizeIn returns the 120 of a heading such as "Placebo (n = 120)", or 0.
func SizeIn(heading string) float64 {
	if match := groupSize().FindStringSubmatch(heading); match != nil {
		size, _ := strconv.ParseFloat(strings.ReplaceAll(match[1], ",", ""), 64) // it is a few digits
		return size
	}
	return 0
}

// IsPercentage reports whether the second number of a cell such as "23 (9.5)" is the first
// as a percentage, by whether it has one decimal and some total gives it. The margin is half a unit of its last digit.
// If the heading tells the size of the group, the total must be that, less a few that are missing.
func IsPercentage(first Kind, count, percent, margin float64, heading string) bool {
	if first != Unknown && first != Count || count < 0 || percent > 100 {
		return false
	}
	if count == 0 || percent <= 0 {
		return count == percent
	}
	least, most := math.Ceil(100*count/(percent+margin)-1e-9), 100*count/(percent-margin)+1e-9
	if size := SizeIn(heading); size > 0 {
		least, most = max(least, math.Ceil(0.8*size)), min(most, size)
	}
	return 0.01 < margin && margin < 0.1 && least <= most
}

var (
	// compound is letters that are joined into something else, as in "R&D" or "kcal/d".
	compound = lazy.Regexp(`\pL[&/:]\pL`)
	// level is a group or a variable such as "Low dose", and attainable the end of a scale.
	level      = lazy.Regexp(`(?i)^(?:low|high)[- ]\pL{3}`)
	attainable = lazy.Regexp(`(?i)\((?:max|min)(?:\.|imum)? ?=? ?\d+\)`)
)

// isMistaken reports whether a name in a heading is there only an ordinary word or letter.
func isMistaken(f Found, shape, heading string) bool {
	switch f.Kind {
	case Lower, Upper:
		return f.IsAmbiguous && (level().MatchString(heading) || strings.Contains(shape, "±"))
	case Minimum, Maximum:
		return attainable().MatchString(heading)
	case Count: // only a mean or an estimate has a ±
		return strings.Contains(shape, "±")
	case Statistic, EffectSize, Correlation:
		return f.IsAmbiguous && (strings.Contains(shape, "±") && f.Kind == Statistic || compound().MatchString(heading))
	}
	return false
}
