package bibtex

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"mkreport/internal/base/lists"
	"mkreport/internal/base/nearest"
)

// Style is a way to cite.
type Style int

// The styles.
const (
	AuthorYear Style = iota // (Cox, 1975), with references in alphabetical order
	Numeric                 // [1], with references in order of first citation
	Vancouver               // a superscript number, with references as medical journals word them
)

// Library words the citations of one document. Mark them all first, in order,
// since a later one can turn 1985 into 1985a.
type Library struct {
	style   Style
	entries map[string]Entry
	works   map[string]*work
	order   []*work
	settled bool // order and letters are up to date
}

// Reference is an item of the reference list.
type Reference struct {
	Key   string
	Label string // "[1]" or "1." in the numbered styles, else empty
	Spans []Span
}

// NewLibrary returns a library in which nothing is cited yet.
func NewLibrary(entries []Entry, style Style) *Library {
	l := &Library{style: style, entries: make(map[string]Entry, len(entries)), works: map[string]*work{}}
	for _, entry := range entries {
		l.entries[entry.Key] = entry
	}
	return l
}

// Has reports whether there is an entry with the key.
func (l *Library) Has(key string) bool {
	_, ok := l.entries[key]
	return ok
}

// Mark records that the document cites key. The error for an unknown key suggests the nearest.
func (l *Library) Mark(key string) error {
	entry, ok := l.entries[key]
	if !ok {
		if meant, ok := nearest.Find(key, slices.Sorted(maps.Keys(l.entries))); ok {
			return fmt.Errorf("the bibliography has no entry @%s; did you mean @%s?", key, meant)
		}
		return fmt.Errorf(`the bibliography has no entry @%s; add one, or write \@ for the sign`, key)
	}
	if entry.Fault != nil {
		return entry.Fault
	}
	if l.works[key] == nil {
		l.works[key] = newWork(entry, len(l.order)+1)
		l.order, l.settled = append(l.order, l.works[key]), false
	}
	return nil
}

// References lists the entries that were marked.
func (l *Library) References() []Reference {
	l.settle()
	references := make([]Reference, len(l.order))
	for i, w := range l.order {
		switch number := strconv.Itoa(w.number); l.style {
		case AuthorYear:
			references[i] = Reference{w.Key, "", w.reference()}
		case Numeric:
			references[i] = Reference{w.Key, "[" + number + "]", w.reference()}
		case Vancouver:
			references[i] = Reference{w.Key, number + ".", w.vancouver()}
		}
	}
	return references
}

// settle sorts the works, and tells apart those that would be cited alike: by
// initials or further names, as APA asks, and failing those by letters.
func (l *Library) settle() {
	if l.settled || l.style != AuthorYear {
		return
	}
	l.settled = true
	keys := make(map[*work]string, len(l.order))
	for _, w := range l.order {
		w.creators.named, w.letter = 0, ""
		keys[w] = w.sortKey()
	}
	slices.SortFunc(l.order, func(a, b *work) int { return cmp.Or(cmp.Compare(keys[a], keys[b]), cmp.Compare(a.Key, b.Key)) })
	for _, namesakes := range l.groups(func(w *work) string { return fold(w.creators.first().surname()) }) {
		markNamesakes(namesakes)
	}
	citation := func(w *work) string { return Plain(w.author("&")) + "\x00" + w.year }
	for _, alike := range l.groups(citation) {
		lengthen(alike)
	}
	for _, alike := range l.groups(citation) {
		for i, w := range alike {
			w.letter = letters(i)
		}
	}
}

// groups returns each set of two or more works that share a key, in the library's order.
func (l *Library) groups(key func(*work) string) [][]*work {
	return lists.Filter(lists.GroupBy(l.order, key), func(works []*work) bool { return len(works) > 1 })
}

// markNamesakes gives initials to first authors of one surname, if they are
// not one person. "D." may be "D. R.", since files differ in how fully they give a name.
func markNamesakes(works []*work) {
	initials := func(w *work) string { return fold(w.creators.first().initials()) }
	fullest := initials(slices.MaxFunc(works, func(a, b *work) int { return len(initials(a)) - len(initials(b)) }))
	differ := slices.ContainsFunc(works, func(w *work) bool { return !strings.HasPrefix(fullest, initials(w)) })
	for _, w := range works {
		w.creators.showsInitials = differ
	}
}

// lengthen has each of some works name its authors up to the first that tells
// it from every other team. Among the sorted teams, its neighbours are the most alike.
func lengthen(works []*work) {
	teams := make([][]string, len(works))
	for i, w := range works {
		teams[i] = lists.Map(w.creators.list, func(p person) string { return fold(p.surname()) })
	}
	distinct := slices.CompactFunc(slices.SortedFunc(slices.Values(teams), slices.Compare), slices.Equal)
	for i, team := range teams {
		at, _ := slices.BinarySearchFunc(distinct, team, slices.Compare)
		for _, other := range distinct[max(at-1, 0):min(at+2, len(distinct))] {
			shared := 0
			for shared < min(len(team), len(other)) && team[shared] == other[shared] {
				shared++
			}
			if !slices.Equal(team, other) {
				works[i].creators.named = max(works[i].creators.named, shared+1)
			}
		}
	}
}

// letters counts a, b, … z, aa, ab.
func letters(i int) string {
	if i < 26 {
		return string(rune('a' + i))
	}
	return letters(i/26-1) + letters(i%26)
}

// sortKey orders by names, year and title. Its separators sort before any letter,
// so one author comes before the same with others.
func (w *work) sortKey() string {
	names := lists.Map(w.creators.list, func(p person) string { return fold(p.surname()) + "\x01" + fold(p.initials()) })
	title := fold(Plain(w.title()))
	year := strings.TrimPrefix(w.year, noDate)
	return cmp.Or(strings.Join(names, "\x02"), title) + "\x00" + year + "\x00" + title
}

// fold drops case, accents and punctuation.
func fold(text string) string {
	// Unicode does not decompose these.
	const stroked, bare = "øłđðıæœßþ", "olddiaost"
	return strings.Map(func(r rune) rune {
		if i := slices.Index([]rune(stroked), r); i >= 0 {
			return rune(bare[i])
		}
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, norm.NFD.String(strings.ToLower(text)))
}
