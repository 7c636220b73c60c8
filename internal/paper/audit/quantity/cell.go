package quantity

import (
	"slices"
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
		case isBracketed:
			names[i] = take(func(k Kind) bool {
				return k.Follows() && !k.IsPair() || k == Share || i > 0 && k == Count && names[0].Kind != Count
			}, Spread)
		case before == "/", after == "/", strings.HasPrefix(after, "(") && i+2 < len(gaps) && (gaps[i+2] == "%)" || len(stated) == 1 && stated[0].Kind == Share && gaps[i+2] == ")" && before == ""):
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
		return f.IsAmbiguous && level().MatchString(heading)
	case Minimum, Maximum:
		return attainable().MatchString(heading)
	case Count: // only a mean or an estimate has a ±
		return strings.Contains(shape, "±")
	case Statistic, EffectSize, Correlation:
		return f.IsAmbiguous && (strings.Contains(shape, "±") && f.Kind == Statistic || compound().MatchString(heading))
	}
	return false
}
