package prose

import (
	"strconv"
	"strings"

	"mkreport/internal/base/lazy"
	"mkreport/internal/paper/reported"
	"mkreport/stats/printed"
)

const decimalPattern = `(-?\d*\.?\d+)`

// The summaries of groups are spread over a sentence, and are sought there only
// for a p-value that has nothing else beside it.
var (
	meanAndSpread = lazy.Regexp(decimalPattern + `(?: ?[a-zA-Z%/]{1,8})? ?(?:±|\+/-|[,;(] ?SD ?[=:]?) ?` + decimalPattern)
	groupedDigits = lazy.Regexp(`\d,\d{3}`) // which meanAndSpread would cut
	groupSize     = lazy.Regexp(`\b[nN](?:_?\w)? ?= ?(?:n_?2 ?= ?)?(\d+)(?: \w+)??( (?:in each|per|each)\b)?|\b(\d+)(?: \w+)? (in each|per) (?:group|arm|condition)`)
)

// twoGroups returns the two groups whose sizes a sentence gives, with their means
// if it has two of those. It also returns where the means start, or else -1.
func twoGroups(sentence string) (between *reported.Between, start int) {
	var groups []reported.Group
	for _, m := range groupSize().FindAllStringSubmatch(sentence, 3) {
		size, _ := strconv.ParseFloat(m[1]+m[3], 64) // it is digits
		groups = append(groups, reported.Group{Size: size})
		if m[2]+m[4] != "" || strings.Count(m[0], "=") == 2 {
			groups = append(groups, reported.Group{Size: size})
		}
	}
	if len(groups) != 2 || max(groups[0].Size, groups[1].Size) > 1e9 {
		return nil, -1
	}
	start = -1
	if means := meanAndSpread().FindAllStringSubmatchIndex(sentence, 3); len(means) == 2 && !groupedDigits().MatchString(sentence) {
		start = means[0][0]
		for i, m := range means {
			mean, _ := printed.Notation{}.Prefix(sentence[m[2]:m[3]])
			spread, _ := printed.Notation{}.Prefix(sentence[m[4]:m[5]])
			groups[i].Mean, groups[i].Spread = &mean, &spread
		}
	}
	return &reported.Between{Groups: groups, Choices: [][]int{{0, 1}}, MayBeErrors: !strings.Contains(sentence, "SD")}, start
}

// addGroups completes a result from the groups that its sentence describes.
// isOnly says that the sentence has no other p-value.
func (g *group) addGroups(r *reported.Result, text string, s sentence, isOnly bool) {
	words := text[s.start:s.end]
	if r.P == nil || r.Statistic != nil || r.Error != nil || r.Interval != nil {
		return
	}
	if hasMeans := isOnly && (strings.Contains(words, "±") || strings.Contains(words, "SD") || strings.Contains(words, "+/-")); g.rankSum == nil && !hasMeans {
		return
	}
	if g.rankSum != nil && !isOnly {
		words = text[g.rankSum.start:max(g.end, g.rankSum.end)]
	}
	between, start := twoGroups(words)
	switch {
	case between == nil:
	case g.rankSum != nil:
		r.Between, r.Statistic, g.start = between, g.rankSum.plain(), min(g.start, g.rankSum.start)
		r.Statistic.Family, r.Allowed = reported.RankSum, r.Allowed&^reported.OtherMethod
	case start >= 0:
		r.Between, g.start = between, min(g.start, s.start+start)
		r.Stated |= s.cues & (reported.TTest | reported.RankTest | reported.Modelled)
	}
}
