// Package font embeds the math font: STIX Two Math, cut down to the characters
// that package tex writes. Its MATH table lets browsers stretch brackets and
// place scripts. The licence is in OFL.txt.
//
// There are two subsets. Each stands alone, because a browser takes its layout
// from one face only.
package font

//go:generate python3 subset.py

import (
	_ "embed" // for the subsets
	"encoding/base64"
	"strings"
	"sync"
	"unicode/utf8"
)

// Family is the font's name in CSS.
const Family = "mkreport Math"

// Each subset has a list of the characters in it.
var (
	//go:embed common.woff2
	common []byte
	//go:embed common.txt
	commonCharacters string

	//go:embed full.woff2
	full []byte
	//go:embed full.txt
	fullCharacters string
)

// Faces returns the CSS that embeds the font and sets every <math> in it, given
// all the MathML of a page. It picks the smaller subset if that will do, and
// returns nothing for a page without math.
func Faces(mathml string) string {
	if !strings.Contains(mathml, "<math") {
		return ""
	}
	if needsFull(mathml) {
		return fullCSS()
	}
	return commonCSS()
}

// Each is encoded once for all the pages of a site.
var (
	commonCSS = sync.OnceValue(func() string { return css(common) })
	fullCSS   = sync.OnceValue(func() string { return css(full) })
)

func css(face []byte) string {
	const (
		before = `/* A subset of STIX Two Math, © 2001-2021 The STIX Fonts Project Authors, under the SIL Open Font License 1.1 */` + "\n" +
			`@font-face{font-family:"` + Family + `";src:url(data:font/woff2;base64,`
		after = `) format("woff2")}` + "\n" + `math{font-family:"` + Family + `",math}` + "\n"
	)
	var text strings.Builder
	text.Grow(len(before) + base64.StdEncoding.EncodedLen(len(face)) + len(after))
	text.WriteString(before)
	encoder := base64.NewEncoder(base64.StdEncoding, &text)
	_, _ = encoder.Write(face) // a Builder never fails
	_ = encoder.Close()
	text.WriteString(after)
	return text.String()
}

func needsFull(mathml string) bool {
	seen := map[rune]bool{}
	for _, r := range mathml {
		if r < utf8.RuneSelf || seen[r] {
			continue
		}
		if !strings.ContainsRune(commonCharacters, r) && strings.ContainsRune(fullCharacters, r) {
			return true
		}
		seen[r] = true
	}
	return false
}
