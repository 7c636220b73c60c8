package mention

import (
	"slices"
	"strings"

	"mkreport/internal/base/lazy"
	"mkreport/internal/paper/audit/quantity"
)

const (
	downward = `less|lower|fewer|smaller|shorter|lighter|slower|below|earlier|younger|declin|decreas|reduc|fell|fall|drop|los[set]|cut|deficit|shr[aiu]nk`
	// comparatives follow the size of a difference.
	comparatives = `less|lower|fewer|smaller|shorter|lighter|slower|faster|more|higher|greater|larger|longer|heavier|older|younger|earlier|worse|better`
	// changeNouns name a difference, whose size may then be given without its sign.
	changeNouns = `(?:differences?|gaps?|deficits?|penalt(?:y|ies)|premium|disparity|advantage|benefit|margin|shift|changes?|increases?|rise|gains?|improvements?|decreases?|declines?|reductions?|drop|fall|loss(?:es)?|savings?|delay)`
	// roughly is what may stand between a word and the amount that it governs.
	roughly = `(?: (?:only|just|about|around|roughly|approximately|nearly|almost|some|up to|between|another|as much as|an? (?:further|average of|mean of|median of|estimated|additional)))? [$£€]?$`
)

// The words that carry the sign of a number.
var (
	// change is what follows a difference or an effect.
	change = lazy.Regexp(`(?i)^(?:[^\s,;()]* ){1,4}(?:` + comparatives + `)\b|^` + space + `*(?:pp\b|(?:log|percentage)[ -]points?)`)
	// bound ends the words of "43% drank more than twice", which give no difference.
	bound = lazy.Regexp(`^ than (?:$|\d|once|twice|one|two|half)`)
	// changedBy precedes a difference, and changeOf does so with a noun.
	changedBy = lazy.Regexp(`\bby` + roughly)
	changeOf  = lazy.Regexp(`(?i)\b` + changeNouns + `(?: of| was| were| is|,)` + roughly)
	// agent is the "by" of "was chosen by 16%", unless its verb is one of changing.
	agent    = lazy.Regexp(`(?:\b(?:is|are|was|were|been|being)|,) (?:\w+ly )?(?:\w+e[dn]|held|met|made) by` + roughly)
	changing = lazy.Regexp(`(?:reduc|creas|lower|rais|improv|shorten|lengthen|delay|chang|shift|multipl|exceed|estimat|declin|elevat|boost|slow|widen|narrow|inflat|attenuat|extend|prolong|enhanc|advanc)ed\b`)
	// spokenOf is a difference that is named a few words before its size.
	spokenOf = lazy.Regexp(`(?i)\b(?:` + changeNouns + `|efficacy|effectiveness|magnitudes?)\b(?:[^\pL]+\pL+){0,8}[^\pL]*$`)
	// compared is any other word before a number that may say which way it points, and comparedAfter one after it.
	compared      = lazy.Regexp(`(?i)[Δ∆]\pL? ?= ?$|\b(?:fell|falls?|dropped|declined|decreased|lost|los(?:es?|ing)|sav(?:e[sd]?|ing)|costs?|cuts?|shed|add(?:s|ed|ing)|gained)` + roughly)
	comparedAfter = lazy.Regexp(`(?i)^(?:[^\s,;()]* ){1,4}(?:` + changeNouns + `|` + comparatives + `|below|above|behind|ahead|short|later|sooner|\w+er than)\b|^(?:%| \w*(?:point|unit)s?) \w+er\b`)
	decrease      = lazy.Regexp(`(?i)\b(?:` + downward + `)`)
	// stated is what precedes a number that is given as it is.
	stated = lazy.Regexp(`(?:\b(?:was|were|is|are|of|at|to)|[,:]) $|\($`)
	// fall is a heading under which a number may lack its minus sign.
	fall = lazy.Regexp(`(?i)\b(?:reductions?|decreases?|declines?|loss(?:es)?|deficits?|savings?|drop|absolute)\b`)
	// subtracted is the minus sign of an equation, which stands apart from its term.
	subtracted = lazy.Regexp(`(?:^|\S)` + space + `[−–-]` + space + `$`)
)

// isChange reports whether the words after a number make it a difference. Those of "18 trials with fewer patients" do not.
func isChange(after string) bool { return compares(change().FindString(after), after) }

// compares reports whether the words that open what follows a number compare it, and neither describe it nor set a bound.
func compares(words, after string) bool {
	return words != "" && !describes().MatchString(words) && !bound().MatchString(after[len(words):])
}

// isChangedBy reports whether the words before a number end as "fell by" does.
func isChangedBy(before string) bool {
	before = tail(before, reach)
	passive := agent().FindString(before)
	return changedBy().MatchString(before) && (passive == "" || changing().MatchString(passive))
}

func isNegative(m *Mention) bool { return m.Value.Float() < 0 }

// direct tells which numbers of a sentence may have left their signs to its words.
func (s *sentenceReader) direct() {
	// Whoever types the sign of one number of a kind types those of the others.
	var isSigned [quantity.Kinds]bool
	for _, m := range s.mentions {
		isSigned[m.Kind] = isSigned[m.Kind] || isNegative(m)
	}
	for i, m := range s.mentions {
		before, rest := tail(s.gaps[i], 2*reach), head(s.gaps[i+1], reach)
		if m.Kind == quantity.From { // the words of "by 1.5 to 2.6 points" are those of both
			rest = head(s.gaps[min(i+2, len(s.mentions))], reach)
		}
		after, comparative := ownPart(rest), comparedAfter().FindString(rest)
		isCompared := len(comparative) <= len(after)+len(" than") && compares(comparative, rest)
		mayBeChange := m.Kind == quantity.Unknown || m.Kind == quantity.Estimate || m.Kind == quantity.From || m.InPercent && !strings.HasPrefix(rest, " of ")
		isSpokenOf := mayBeChange && spokenOf().MatchString(lastClause(before)) && !contrast().MatchString(head(rest, 12))
		switch {
		case isNegative(m), strings.HasSuffix(before, "+"), m.Kind == quantity.Count, m.Kind == quantity.Ratio && !m.InPercent:
		case m.Kind == quantity.Statistic:
			m.HasDirection = !isSigned[m.Kind] && (m.Symbol == "t" || m.Symbol == "")
		case m.Kind == quantity.EffectSize: // its sign is only the order of the groups
			m.HasDirection = !isSigned[m.Kind]
		case m.Kind.Follows() && m.Link >= Close:
		case !m.Kind.Follows() && subtracted().MatchString(before):
			m.HasDirection, m.IsDecrease = true, true
		case isSymbol(before) && !compared().MatchString(before) && !spokenOf().MatchString(tail(before, 16)): // a sign belongs after "b =", whatever the sentence says
		case isChangedBy(before), isCompared, !isSigned[m.Kind] && (isSpokenOf || compared().MatchString(before)):
			m.HasDirection, m.IsDecrease = true, m.Kind != quantity.Ratio && !isSymbol(before) && decrease().MatchString(lastClause(tail(before, reach))+" "+after)
		case m.Kind == quantity.Estimate && m.InPercent && !isSigned[m.Kind] && !stated().MatchString(before): // as in "accounts for 5.1 log points"
			m.HasDirection = true
		case s.models[i] != nil:
			m.HasDirection, m.IsDecrease = s.models[i].HasDirection, s.models[i].IsDecrease
		}
	}
}

// shareDirection lets the words that carry the sign of an estimate carry those of its limits.
func (p *Phrase) shareDirection() {
	head, sum := p.Mentions[0], 0.0
	for _, m := range p.Mentions {
		if m.Kind.IsEnd() {
			sum += m.Value.Float()
		}
	}
	// Beside a signed limit the other has its sign too, unless both measure a fall, as in "fell by 1.7 (−0.1 to 3.5)".
	isSigned := slices.ContainsFunc(p.Mentions, func(m *Mention) bool { return m.Kind.IsEnd() && isNegative(m) }) && !(head.IsDecrease && sum > 0)
	for _, m := range p.Mentions[1:] {
		switch {
		case m.Kind.IsEnd():
			m.HasDirection = head.HasDirection && !isSigned
		case m.Kind.Follows() && m.Kind != quantity.Statistic: // it has no sign of its own to lose
			m.HasDirection = head.HasDirection
		}
	}
}
