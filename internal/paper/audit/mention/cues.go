package mention

import "mkreport/internal/base/lazy"

const downward = `less|lower|fewer|smaller|shorter|lighter|slower|below|declin|decreas|reduc|fell|fall|drop|los[set]|cut`

// The words and signs in a sentence that tell what its numbers are.
var (
	sentenceEnd = lazy.Regexp(`[.!?]["”’)]?` + space + `+["“(]?[\p{Lu}\d]`)
	abbreviated = lazy.Regexp(`(?i)(?:\b(?:vs|al|figs?|eq|e\.g|i\.e|cf|no|approx|ca|pp?|ref|std|adj)|s\.[ed]|c\.i|d\.f)$`)
	// otherWork is what shows that a number was not found by this analysis.
	otherWork = lazy.Regexp(`(?i)et al|\b(?:previous|prior|earlier|other|published|recent|original|past|existing)(?:ly)? (?:[\w-]+ ){0,2}(?:stud|work|research|reports?\b|review|trial|estimate|literature|\bnationally,|series|survey|finding|cohort|meta|data|sample)|` +
		`\b(?:reported|found|observed|obtained|described|published) (?:by (?:(?-i:\p{Lu})|others|the )|elsewhere|previously)|\breported (?:in|for)\b|\bha(?:ve|s|d) been (?:report|describ|found|observ|shown|estimat|document)|\b(?:a|the|its) (?:reported|published|nominal)\b|\bfound in an?\b|literature|\b(?:national|state|regional|global|worldwide|industry) (?:average|estimate|figure|rate|norm)|(?-i:\p{Lu})\w+,? \(?(?:19|20)\d\d[a-z]?[);]|` +
		`\bha[ds] (?:reported|found)|and colleagues|(?-i:\p{Lu})\w+['’]s (?:[\w-]+ ){0,2}(?:estimate|figure|finding)|\bpower(?:$|[^\w -]| [^\pL]| $| (?:of|to|at|was|is|for|and|with|calc|analys))|\bassum(?:e|ing|ption (?:of|that))|\bto detect\b|\b(?:anticipat|planned (?:for|to|on))`)
	variant = lazy.Regexp(`(?i)sensitivity analys|(?-i:[a-z]) \[\d+(?:[,–-] ?\d+)*\][.,;]|\bexclu[ds]|\brestrict(?:ed|ing)\b|\bimput|per[- ]protocol|\b(?:further|additional(?:ly)?) adjust|robustness|not shown|post[- ]hoc analys`)
	// aside is what hints, anywhere in a sentence, that it may tell of other work.
	aside = lazy.Regexp(`(?i)\b(?:published|quoted|cited|according to|elsewhere|historical|typical|pilot|guidelines?|others have|(?:was|were) reported|for comparison|compares? with|(?:close|similar|comparable) to)\b|` +
		`(?:\b(?:an?|one|another|several|first)|(?-i: \p{Lu})\w+|\d{4}|['’]s) (?:\pL[\w-]* ){0,2}(?:stud(?:y|ies)|trials?|(?:re|over)views?|meta-analys[ie]s|surveys?|cohorts?|series|registry|database)\b|['’]s (?:analys|pooled|estimate)`)
	reporter = lazy.Regexp(`^\s*(?:An?|One|Another|Several) [^;:]{0,100}? (?:reported|found|observed|estimated)\b`)
	// recruitment is what counts people before they reach the data, and so the output.
	recruitment = lazy.Regexp(`(?i)\b(?:invited|approached|screened|contacted|census)\b`)
	ownWork     = lazy.Regexp(`(?i)\b(?:we|our|present|here|this study)\b`)
	// standard is what shows that a number is one to compare with.
	standard  = lazy.Regexp(`(?i)threshold|cut-?off|convention|benchmark|\bcriteri|\btarget|\b(?:the usual|usually|customary|generally|typically|commonly|normally|rarely|seldom|recommended|(?:is|are) (?:common|typical|usual))\b|\b(?:alpha|level|margin) of $`)
	explained = lazy.Regexp(`^(?:%| per ?cent)? of (?:the )?(?:[\w-]+ )?(?:varia|heterogeneity)`)
	hedge     = lazy.Regexp(`(?i)(?:\b(?:about|approximately|roughly|around|near|nearly|almost|some|(?:than|over|under|above|below)(?: the)?|least|exceed(?:s|ed|ing)?|up to)(?: \pL{1,2} =)?|[~≈])` + space + `*[$£€]?$`)
	direction = lazy.Regexp(`(?i)\b(?:` + downward + `|faster|worse|cost|negative|invers|deficit|gap|penalt|more|higher|greater|larger|longer|heavier|differ|improv|efficac|effective|protect|\w+er (?:than|in|for|among)\b)`)
	decrease  = lazy.Regexp(`(?i)\b(?:` + downward + `)`)
	percent   = lazy.Regexp(`(?i)^` + space + `*(?:%|per ?cent|pp\b|(?:log|percentage)[ -]points?)`)
	points    = lazy.Regexp(`^(?: points\b|[- ](?:percentage[- ])?point )`)
	multiple  = lazy.Regexp(`(?i)^` + space + `*(?:times|-?fold|×)`)
	rangeSign = lazy.Regexp(`^(?:` + space + `*[-–—−‐‑~]` + space + `*|(?: [\pL/]{1,7}| per cent)? to )[$£€]?$`)
	pairSign  = lazy.Regexp(`^(?:[,;]| and)` + space + `*[$£€]?$`)
	degrees   = lazy.Regexp(`(?:^|\PL)(?:[tFrQHZz]|[χXΧ](?:²|2|\^\{?2\}?))(?:_\{\w+\})?` + space + `?(?:_\{[(\[]?|[(\[])$`)
	// degreesAfter is the name that follows degrees of freedom.
	degreesAfter  = lazy.Regexp(`^` + space + `*(?:d\.?f\b|degrees? of freedom)\.?(?:$|[^=]{2})`)
	contrast      = lazy.Regexp(`\b(?:vs|versus|against|compared (?:with|to))\b`)
	preposition   = lazy.Regexp(`^ (?:for|in|among|with|at|on) `)
	capitalOR     = lazy.Regexp(`\bORs? (?:for|of|was|were)\b`)
	newClause     = lazy.Regexp(`, (?:and|but|whereas|while|although) `)
	opensBrackets = lazy.Regexp(`^[^,;()]{0,80}\([^;()]{0,40}$`)
	ofThe         = lazy.Regexp(`^ of (?:the|these|them|whom)\b`)
	outOf         = lazy.Regexp(`^ (?:out )?of (?:the )?$`)
	// listed is what precedes an item of a list, and ofGroup what follows a count that needs no noun there.
	listed  = lazy.Regexp(`(?:[,:]| and) $`)
	ofGroup = lazy.Regexp(`^ (?:in|to|among|with|who|had|were|did) `)
	// otherTest is a p-value that is named after its test, and forTest the same after the number.
	otherTest = lazy.Regexp(`\b[pP](?:[- ]values?)?(?: for |_\{| \()[^=;,.]{3,30}?[=:]?` + space + `*$`)
	forTest   = lazy.Regexp(`^ for (?:the )?(?:\w+ )?(?:interaction|trend|heterogeneity|difference)`)
	// withShare is the percentage that follows a count.
	withShare   = lazy.Regexp(`^` + space + `+[(\[][\d.·]+%$`)
	multiplying = lazy.Regexp(`\bmultipl(?:y|ie[sd])`)
	// ofRatio is what changes by a ratio.
	ofRatio   = lazy.Regexp(`\b(?:odds|hazards?|risks?|rates?|incidence|likely)\b`)
	describes = lazy.Regexp(` (?:with|who|that|which|had|having|reported) `)
	// change is what follows a difference or an effect.
	change = lazy.Regexp(`(?i)^(?:[^\s,;()]* ){1,4}(?:less|lower|fewer|smaller|shorter|lighter|slower|faster|more|higher|greater|larger|longer|heavier|older|younger)\b|^` + space + `*(?:pp\b|(?:log|percentage)[ -]points?)`)
)
