package mention

import "mkreport/internal/base/lazy"

// The words and signs in a sentence that tell what its numbers are.
var (
	sentenceEnd = lazy.Regexp(`[.!?]["”’)]?` + space + `+["“(]?[\p{Lu}\d]`)
	abbreviated = lazy.Regexp(`(?i)(?:\b(?:vs|al|figs?|eq|e\.g|i\.e|cf|no|approx|ca|pp?|ref|std|adj)|s\.[ed]|c\.i|d\.f|q\.r|e\.m)$`)
	explained   = lazy.Regexp(`^(?:%| per ?cent)? of (?:the )?(?:[\w-]+ )?(?:varia|heterogeneity)`)
	percent     = lazy.Regexp(`(?i)^` + space + `*(?:%|per ?cent|pp\b|(?:log|percentage)[ -]points?)`)
	points      = lazy.Regexp(`^(?: points\b|[- ](?:percentage[- ])?point )`)
	multiple    = lazy.Regexp(`(?i)^` + space + `*(?:times|-?fold|×)`)
	// occasions is what follows a count of times, or the first side of an area.
	occasions = lazy.Regexp(`^ times(?:$|[.,;)]| (?:over|in|an?|per|during|daily|each|with|and)\b)|^ ?× ?\d`)
	// bareSymbol is a letter that names a number without a sign between, as in "(r 0.53)".
	bareSymbol = lazy.Regexp(`[(,;] ?[rdtzFβ] $`)
	// limits names an interval in other words than a heading does.
	limits = lazy.Regexp(`\b(?:limits|bounds)(?: of| were|,|:)? [(\[]?$`)
	// effectOf is what precedes an estimate that no symbol names.
	effectOf = lazy.Regexp(`\b(?:effects?|elasticit(?:y|ies)|exponents?|loadings?|estimated)(?: of| was| were| is| are| at)` + roughly)
	// nextItem ends the words between two numbers of a list or comparison, and plainJoint is all of them.
	nextItem   = lazy.Regexp(`(?:(?:[,;]| and| and to| and by|[^,] to) |(?:\b(?:and|or|than)\b|,)[^()]* \()[$£€]?$`)
	plainJoint = lazy.Regexp(`^(?:,|,? and| to| or| vs\.?| versus| against) $`)
	rangeSign  = lazy.Regexp(`^(?:` + space + `*[-–—−‐‑~]` + space + `*|(?: [\pL/]{1,7}| per cent)? to )[+$£€]?$`)
	pairSign   = lazy.Regexp(`^(?:[,;]| and)` + space + `*[+$£€]?$`)
	degrees    = lazy.Regexp(`(?:^|\PL|[Δ∆])(?:[tFrQHZzG]|Q[MEBWbw]|G²|[χXΧ](?:²|2|\^\{?2\}?))(?:_\{\w+\})?` + space + `?(?:_\{[(\[]?|[(\[])$`)
	// degreesAfter is the name that follows degrees of freedom.
	degreesAfter = lazy.Regexp(`^` + space + `*(?:d\.?(?:o\.?)?f\b|degrees? of freedom)\.?(?:$|[^=]{2})`)
	contrast     = lazy.Regexp(`\b(?:vs|versus|against|compared (?:with|to))\b`)
	preposition  = lazy.Regexp(`^ (?:for|in|among|with|at|on) `)
	capitalOR    = lazy.Regexp(`\bORs? (?:for|of|was|were)\b`)
	newClause    = lazy.Regexp(`, (?:and|but|whereas|while|although) `)
	// newSubject is the brackets of one thing, and then those of another, as in "(OR 1.04) nor weight (P =".
	newSubject    = lazy.Regexp(`^[^()]{0,12}\),? (?:nor|or|and|but not) [^()]+\([^()]*$`)
	opensBrackets = lazy.Regexp(`^[^,;()]{0,80}\([^;()]{0,40}$`)
	ofThe         = lazy.Regexp(`^ (?:of (?:the|these|them|whom)|who|were|had|did|died|remained|received|completed)\b`)
	outOf         = lazy.Regexp(`^ (?:out )?of (?:the )?$`)
	// inList is what precedes an item of a list, and ofGroup what follows a count there.
	inList  = lazy.Regexp(`(?:[,:]| and) $`)
	ofGroup = lazy.Regexp(`^ \pL{2}`)
	// otherTest is a p-value that is named after its test, and forTest the same after the number.
	otherTest = lazy.Regexp(`\b[pP](?:[- ]values?)?(?:(?: for |_\{| \()[^=;,.]{3,30}?|[- ](?:trend|interaction|heterogeneity) ?)[=:]?` + space + `*$`)
	forTest   = lazy.Regexp(`^ for (?:the )?(?:\w+ )?(?:interaction|trend|heterogeneity|difference)`)
	// withShare is the percentage that follows a count.
	withShare   = lazy.Regexp(`^` + space + `+[(\[][\d.·]+%$`)
	multiplying = lazy.Regexp(`\bmultipl(?:y|ie[sd])`)
	// ofRatio is what changes by a ratio.
	ofRatio   = lazy.Regexp(`\b(?:odds|hazards?|risks?|rates?|incidence|likely)\b`)
	describes = lazy.Regexp(` (?:with|who|that|which|had|having|reported) `)
)
