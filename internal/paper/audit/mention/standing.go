package mention

import (
	"math"
	"slices"
	"strings"

	"mkreport/internal/base/lazy"
	"mkreport/internal/paper/audit/quantity"
)

// The words that tell whose number it is.
var (
	// otherWork is what shows that a number was not found by this analysis.
	otherWork = lazy.Regexp(`(?i)et al|@\pL+\d{4}|\b(?:previous|prior|earlier|other|published|recent|original|past|existing)(?:ly)? (?:[\w-]+ ){0,2}(?:stud|work\b|research|reports?\b|review|trial|estimate|literature|series|survey|finding|cohort|meta|data|sample)|` +
		`\b(?:reported|found|observed|obtained|described|published) (?:by (?:(?-i:\p{Lu})|others|the )|elsewhere|previously)|\breported (?:in|for)\b|\bha(?:ve|s|d) been (?:report|describ|found|observ|shown|estimat|document)|\b(?:a|the|its) (?:reported|published|nominal)\b|\bfound in an?\b|literature|\b(?:national|state|regional|global|worldwide|industry) (?:average|estimate|figure|rate|norm)|(?-i:\p{Lu})\w+,? \(?(?:19|20)\d\d[a-z]?[);]|` +
		`\bha[ds] (?:reported|found)|and colleagues|(?-i:\p{Lu})\w+['’]s (?:[\w-]+ ){0,2}(?:estimate|figure|finding)|(?:^|[^\pL ] ?|\b(?:the|statistical|adequate|sufficient|for|a|had|has|have|with|give|gave|provided?|of|and|our) )power(?:$|[^\w -]| [^\pL]| $| (?:of \d|of $|to|at|was|is|for|and|with|calc|analys))|\bassum(?:e|ing|ption (?:of an?\b|of $|that))|\bto detect\b|\bwe (?:required|needed|aimed for) $|\b(?:anticipat|planned (?:for|to|on))`)
	// likened is what a discussion says before the figures of others, as in "agrees with findings from Kenya".
	likened = lazy.Regexp(`\b(?:than|(?:close|closer|nearer|similar|comparable) to|(?:agrees?|consistent|in line|accords?) with|resembles?|lies? (?:between|within)) ` +
		`(?:(?:that|those) (?:of|in|from|for|seen)|(?:an? |the )?(?:earlier|pooled|meta-analytic|findings?|estimates|results|reports?)\b)`)
	// tested is what follows a dose that has a test of its own, as in "at 10% (P = .2) and 15% (P = .3)".
	tested = lazy.Regexp(`^[^(),;]{0,16}\([pP]` + space + `*=?` + space + `*$`)
	// variant is what shows an analysis beside the main one.
	variant = lazy.Regexp(`(?i)sensitivity analys|(?-i:[a-z]) \[\d+(?:[,–-] ?\d+)*\][.,;]|\bexclu(?:ding|sion|ded(?:$|[^ ]| (?:[^zut]|th)))|\brestrict(?:ed|ing)\b|\bimput|per[- ]protocol|\b(?:further|additional(?:ly)?) adjust|robustness|not shown|post[- ]hoc analys`)
	// aside is what hints that a sentence goes on to tell of other work.
	aside = lazy.Regexp(`(?i)\b(?:published|quoted|cited|according to|elsewhere|historical|typical (?:of|for|in)|pilot|guidelines?|others have|(?:was|were) reported(?:[^ ]| [^b])\w*|for comparison|compares? with|(?:close|similar|comparable) to (?:the|that|those|what))\b|\b(?:close|similar|comparable) to $`)
	// study is another that a sentence may tell of, or in an abstract the authors' own.
	study    = lazy.Regexp(`(?i)(?:\b(?:an?|one|another|several|first)|(?-i: \p{Lu})\w+|\d{4}|['’]s) (?:\pL[\w-]* ){0,2}(?:stud(?:y|ies)|trials?|(?:re|over)views?|meta-analys[ie]s|surveys?|cohorts?|series|registry|database)\b|['’]s (?:analys|pooled|estimate)`)
	reporter = lazy.Regexp(`^\s*(?:An?|One|Another|Several) [^;:]{0,100}? (?:reported|found|observed|estimated)\b`)
	// credit is a citation, or an author who is the subject, as in "Kramer reported".
	credit = lazy.Regexp(`et al\b|[(;] ?\p{Lu}[\pL-]+(?: (?:&|and) \p{Lu}[\pL-]+)?,? (?:19|20)\d\d[a-z]?[);]|^\s*\p{Lu}[\pL-]*[^s\PL] (?:reported|found|estimated) `)
	// recruitment is what counts people before they reach the data, and so the output.
	recruitment = lazy.Regexp(`(?i)\b(?:invited|approached|screened|contacted|census)\b`)
	ownWork     = lazy.Regexp(`(?i)\b(?:we|our|present|here|this study)\b`)
	// standard is what shows that a number is one to compare with.
	standard = lazy.Regexp(`(?i)threshold|cut-?off|convention|benchmark|\bcriteri|\btarget|\b(?:the usual|usually|customary|generally|typically|commonly|normally|rarely|seldom|recommended|(?:is|are) (?:common|typical|usual))\b|\b(?:alpha|level|margin|standard|critical value|multiply|discount rate) (?:of|by) $|\bnorm(?:ative|ing)\b|rule of thumb|population mean|standardi[sz]ed to|chance \($|(?:therapeutic|normal|reference|accepted) range`)
	// hedge is what precedes a rough figure.
	hedge = lazy.Regexp(`(?i)(?:\b(?:about|approximately|roughly|around|near|nearly|almost|some|(?:than|over|under|above|below)(?: the)?|least|exceed(?:s|ed|ing)?|up to)(?: \pL{1,2} =)?|[~≈])` + space + `*[$£€]?$`)
	// known is what precedes a figure that the reader is taken to know, as in "well below the 44%".
	known = lazy.Regexp(`\b(?:than|(?:close|similar|compar\w+) to|below|above|under|beyond|with|within|times|short of|(?:exceed|approach|resembl|match)\w*) the [$£€]?$|(?:than|close to|similar to|below|above) the (?:\pL+ ){1,2}of $`)
)

// standing says how surely number i is a result, from the words next to it.
func (s *sentenceReader) standing(i int, part part) Standing {
	m, before, after := s.mentions[i], s.gaps[i], head(s.gaps[i+1], reach)
	isRough := (m.Decimals() == 0 || m.Precision() < 3) && !IsExact(m.Number) && hedge().MatchString(tail(before, 20))
	isKnown := !m.IsWhole() && !m.IsPercent() && strings.HasSuffix(before, " the ") || m.Kind != quantity.Count && known().MatchString(tail(before, reach))
	isNamed := isSymbol(before) || !slices.Contains([]quantity.Kind{quantity.Unknown, quantity.Share, quantity.Count, quantity.From, quantity.To}, m.Kind)
	switch {
	case isRough, isKnown, s.isTestedLevel(i), m.Link < Close && mayBeStandard(m) && (!m.Kind.IsTest() || !isSymbol(before)) && m.Kind != quantity.DF && standard().MatchString(lastClause(tail(before, 32))):
		return Background
	case isNamed:
		return Named
	case part.isAway() && !people().MatchString(after):
		return Background
	case m.IsWhole() && m.Kind != quantity.Count && !m.InPercent && (m.Value.Float() < 100 || math.Mod(m.Value.Float(), 5) == 0):
		return Whole
	}
	return Bare
}

// isTestedLevel reports whether a number only says at which dose or time the p-value after it was found.
func (s *sentenceReader) isTestedLevel(i int) bool {
	isNext := i > 1 && s.mentions[i-2].Standing == Background && s.mentions[i-1].Kind == quantity.P && (s.gaps[i] == ") and " || s.gaps[i] == "), ")
	return s.mentions[i].Precision() < 3 && tested().MatchString(s.gaps[i+1]) && (isNext || strings.HasSuffix(s.gaps[i], " at ") && !outcome().MatchString(tail(s.gaps[i], reach)))
}

// mayBeStandard reports whether a number is round enough for one to compare with, or is a critical value.
func mayBeStandard(m *Mention) bool {
	return m.Precision() < 3 || m.IsWhole() && !IsExact(m.Number) || !m.InPercent && math.Abs(m.Value.Float()) < 10
}

// weigh lowers the standing of the phrases that a sentence credits to other work, a plan or a variant of the analysis.
func (s *sentenceReader) weigh(sentence string, part part) {
	isOthers, isVariant := isReported(sentence), variant().MatchString(sentence)
	hasOwnWork := ownWork().MatchString(sentence)
	isOthers = isOthers || part == setting && credit().MatchString(sentence) && !hasOwnWork
	isOwn, isAside := false, false
	// A study is the authors' own in an abstract, and in results of which they speak.
	isOneStudy := part == summary || !part.isAway() && hasOwnWork
	for p, phrase := range s.phrases {
		first := phrase.Mentions[0]
		before, after := s.gaps[s.firsts[p]], s.gaps[s.firsts[p+1]]
		if strings.ContainsAny(head(after, 2), ")],;") {
			after = ""
		}
		after = ownPart(after)
		cue := otherWork().FindStringIndex(before)
		if cue == nil && part == discussion {
			cue = likened().FindStringIndex(before)
		}
		if cue != nil {
			isOthers = !ownWork().MatchString(before[cue[1]:]) || strings.Contains(before, "power")
		} else {
			isOthers = isOthers && !ownWork().MatchString(before)
		}
		isAside = isAside || !isOwn && isBeside(strings.TrimLeft(before, " "), isOneStudy)
		isOwn = isOwn || ownWork().MatchString(before)
		// Other work is seldom quoted with its test.
		isTested := slices.ContainsFunc(phrase.Mentions, func(m *Mention) bool { return m.Kind.IsTest() })
		// Away from the results, a lone figure is the authors' own only if they say so or give its symbol.
		isLoose := part.isAway() && len(phrase.Mentions) == 1 && !isSymbol(before) && !isOwn
		isCount := first.IsWhole() && !first.InPercent && (first.Kind == quantity.Count || first.Kind == quantity.Unknown)
		switch {
		case isOthers, otherWork().MatchString(after), mayBeStandard(first) && standard().MatchString(head(after, 32)),
			isCount && recruitment().MatchString(lastClause(tail(before, reach))+ownPart(head(s.gaps[s.firsts[p]+1], reach))):
			first.Standing = Background
		case isVariant && !isCount, isLoose, !isTested && (isAside || !isOwn && isBeside(after, isOneStudy)):
			first.Standing = max(first.Standing, Variant)
		}
	}
}

// isBeside reports whether some words hint at other work before they speak of the authors' own.
func isBeside(words string, isOneStudy bool) bool {
	cue := aside().FindStringIndex(words)
	if cue == nil && !isOneStudy {
		cue = study().FindStringIndex(words)
	}
	return cue != nil && !ownWork().MatchString(words[:max(0, cue[0]-len("our "))])
}

// isReported reports whether another study is the subject of a sentence, as in "A Danish cohort found".
func isReported(sentence string) bool {
	opening := reporter().FindString(sentence)
	return opening != "" && isBeside(opening, false) && !ownWork().MatchString(opening)
}
