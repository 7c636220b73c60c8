package quantity

import (
	"slices"
	"strings"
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
		if name := OfHeading(heading); len(names) == 1 && name.Kind != Unknown && len(InHeading(heading)) < 2 {
			stated = []Found{{Name: name}}
		} else {
			stated = InHeading(heading)
		}
		stated = slices.DeleteFunc(stated, func(f Found) bool { return isMistaken(f, shape, heading) })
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

// isMistaken reports whether a name in a heading is there only an ordinary word or letter.
func isMistaken(f Found, shape, heading string) bool {
	switch {
	case f.Kind == Lower || f.Kind == Upper: // "Low dose" is a group, but "CI low" a limit
		words := Words(heading)
		return len(words) == 2 && (words[0] == "low" || words[0] == "high") && len(Find(words)) == 1 && !IsLevel(words[1])
	case f.Kind == Statistic || f.Kind == Count: // only a mean or an estimate has a ±
		return strings.Contains(shape, "±")
	}
	return false
}
