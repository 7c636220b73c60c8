package bibtex

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"mkreport/internal/base/lists"
)

// person is an author or editor. An organisation has only a family name.
type person struct{ given, von, family, suffix string }

// people is a list of names, which "and others" may have cut short.
type people struct {
	list   []person
	others bool
	// A citation gives the first one's initials, or more of the names, where that tells it from another.
	showsInitials bool
	named         int
}

// first returns the first of the people, or nobody.
func (all people) first() person { return cmp.Or(all.list...) }

const mostListed = 20 // as in APA

// splitOnce returns what comes before the first separator outside braces.
func splitOnce(s string, separates func(rest string) bool) string {
	depth := 0
	for i := 0; i < len(s); i++ {
		switch {
		case depth <= 0 && separates(s[i:]):
			return s[:i]
		case s[i] == '\\':
			i++
		case s[i] == '{':
			depth++
		case s[i] == '}':
			depth--
		}
	}
	return s
}

// split cuts s at each separator of the given length, and drops empty parts.
func split(s string, length int, separates func(rest string) bool) []string {
	var parts []string
	for s != "" {
		part := splitOnce(s, separates)
		s = s[min(len(part)+length, len(s)):]
		part = strings.TrimSpace(part)
		if part != "" {
			parts = append(parts, part)
		}
	}
	return parts
}

func parsePeople(source string) people {
	const and = " and "
	var all people
	isAnd := func(rest string) bool { return len(rest) >= len(and) && strings.EqualFold(rest[:len(and)], and) }
	for _, name := range split(strings.Join(strings.Fields(source), " "), len(and), isAnd) {
		if name == "others" {
			all.others = true
		} else if p := parsePerson(name); p.family != "" {
			all.list = append(all.list, p)
		}
	}
	return all
}

// parsePerson reads "Given von Family", "von Family, Given" and "von Family, Jr, Given".
func parsePerson(name string) person {
	parts := split(name, 1, func(rest string) bool { return rest[0] == ',' })
	if strings.Contains(name, "family=") {
		return parseLabelled(parts)
	}
	var p person
	if i := slices.IndexFunc(parts, isSuffix); i > 0 {
		p.suffix = parts[i]
		parts = slices.Delete(parts, i, i+1)
	}
	if len(parts) == 0 {
		return p
	}
	words := split(parts[0], 1, func(rest string) bool { return rest[0] == ' ' || rest[0] == '~' })
	if last := len(words) - 1; last > 0 && isSuffix(words[last]) {
		p.suffix, words = words[last], words[:last]
	}
	start := 0
	if len(parts) == 1 {
		for start < len(words)-1 && !isParticle(words[start]) {
			start++
		}
	}
	end := start
	for end < len(words)-1 && isParticle(words[end]) {
		end++
	}
	p.given = decodeText(strings.Join(slices.Concat(words[:start], parts[1:]), " "))
	p.von = decodeText(strings.Join(words[start:end], " "))
	p.family = decodeText(strings.Join(words[end:], " "))
	return p
}

// parseLabelled reads biblatex's "family=Vaart, given=Aad, prefix=van der".
func parseLabelled(parts []string) person {
	values := map[string]string{}
	for _, part := range parts {
		label, value, _ := strings.Cut(part, "=")
		values[strings.TrimSpace(label)] = decodeText(value)
	}
	return person{given: values["given"], von: values["prefix"], family: values["family"], suffix: values["suffix"]}
}

func isSuffix(word string) bool {
	return slices.Contains([]string{"Jr", "Sr", "II", "III"}, strings.TrimSuffix(word, "."))
}

// isParticle reports whether a word starts in lower case. Braces hide the case, except around an accent.
func isParticle(word string) bool {
	if strings.HasPrefix(word, "{") && !strings.HasPrefix(word, `{\`) {
		return false
	}
	first, _ := utf8.DecodeRuneInString(decodeText(word))
	return unicode.IsLower(first)
}

func (p person) surname() string { return strings.TrimSpace(p.von + " " + p.family) }

// initials shortens "Jean-Paul" to "J.-P.", and reads Google Scholar's "DV" as two names.
func (p person) initials() string {
	var words []string
	for _, word := range strings.Fields(strings.ReplaceAll(strings.ReplaceAll(p.given, ".-", "-"), ".", ". ")) {
		letters := []rune(strings.TrimSuffix(word, "."))
		switch {
		case len(letters) == 0:
		case unicode.IsLower(letters[0]) && len(words) > 0, !unicode.IsUpper(letters[0]) && !unicode.IsLower(letters[0]):
			words = append(words, word) // a particle, or a script without initials
		case len(letters) <= 3 && word == strings.ToUpper(word) && !strings.Contains(word, "-"):
			for _, letter := range letters {
				words = append(words, string(letter)+".")
			}
		default:
			var halves []string
			for half := range strings.FieldsFuncSeq(word, func(r rune) bool { return r == '-' }) {
				first, _ := utf8.DecodeRuneInString(half)
				halves = append(halves, string(first)+".")
			}
			words = append(words, strings.Join(halves, "-"))
		}
	}
	return strings.Join(words, " ")
}

// inverted gives "van der Vaart, A. W., Jr.".
func (p person) inverted() string {
	return Plain(joined(", ", plain(p.surname()), plain(p.initials()), plain(p.suffix)))
}

// direct gives "A. W. van der Vaart Jr.".
func (p person) direct() string {
	return Plain(joined(" ", plain(p.initials()), plain(p.surname()), plain(p.suffix)))
}

// short names the people in a citation.
func (all people) short(and string) string {
	count := max(all.named, 1)
	if count >= len(all.list)-1 && !all.others { // "et al." never stands for one name
		count = len(all.list)
	}
	names := lists.Map(all.list[:min(count, len(all.list))], person.surname)
	if all.showsInitials {
		names[0] = strings.TrimSpace(all.first().initials() + " " + names[0])
	}
	last, comma := len(names)-1, ","
	switch isCut := count < len(all.list) || all.others; {
	case isCut && last == 0:
		return names[0] + " et al."
	case isCut:
		return strings.Join(names, ", ") + ", et al."
	case last == 0:
		return names[0]
	case last == 1:
		comma = ""
	}
	return strings.Join(names[:last], ", ") + comma + " " + and + " " + names[last]
}

// full names them in a reference.
func (all people) full(form func(person) string) string {
	names := lists.Map(all.list, form)
	last := len(names) - 1
	switch {
	case last < 0:
		return ""
	case all.others:
		return strings.Join(names[:min(len(names), mostListed)], ", ") + ", et al."
	case last == 0:
		return names[0]
	case last >= mostListed:
		return strings.Join(names[:mostListed-1], ", ") + ", … " + names[last]
	case last == 1 && !strings.Contains(names[0], ","):
		return names[0] + " & " + names[1]
	}
	return strings.Join(names[:last], ", ") + ", & " + names[last]
}
