package prose

import (
	"strings"

	"mkreport/internal/base/lazy"
	"mkreport/internal/paper/reported"
	"mkreport/stats/printed"
)

// A sample's ages are described in many orders, so the mean and the range are sought apart.
var (
	meanAge  = lazy.Regexp(`(?i:(?:mean|median|average) age)(?: ?[(\[]?(?:±|± ?SD|SD)[)\]]?)?(?: of| was| ?[=:,])? ?(\d{1,2}(?:\.\d+)?)\b|\bM(?:_? ?age)? ?= ?(\d{1,2}\.\d+)`)
	ageRange = lazy.Regexp(`(?i)(?:rang(?:e|ed|ing)(?: in age)?|aged|ages of)(?: from| between| of| was| ?[=:,])? ?(\d{1,2}(?:\.\d+)?)(?: years)? ?(?:-|to|and) ?(\d{1,3}(?:\.\d+)?)`)
)

// agesIn returns the mean age that a sentence gives with one range of ages, or nil.
func agesIn(text string, s sentence) *Passage {
	words := text[s.start:s.end]
	means, ranges := meanAge().FindAllStringSubmatchIndex(words, 2), ageRange().FindAllStringSubmatchIndex(words, 2)
	if len(means) != 1 || len(ranges) != 1 {
		return nil
	}
	number := func(match []int, group int) printed.Number {
		n, _ := printed.Notation{}.Prefix(words[match[2*group]:match[2*group+1]])
		return n
	}
	mean, limits := means[0], ranges[0]
	estimate := &reported.Term{Name: "mean age"}
	if mean[2] >= 0 {
		estimate.Number = number(mean, 1)
	} else {
		estimate.Number = number(mean, 2)
	}
	// Any other number between them, but for a deviation, may be what the range is of.
	between := words[min(mean[1], limits[1]):max(mean[0], limits[0])]
	if others := len(Numbers(between)); others > 1 || others == 1 && !strings.Contains(between, "SD") && !strings.Contains(between, "±") || len(between) > 40 {
		return nil
	}
	// Those aged 9 are up to a year older, and some ages may be in months.
	estimate.Doubtful = strings.Contains(words, "month") || strings.Contains(words, "week") || strings.Contains(words, "day") ||
		estimate.Value.Float() > number(limits, 2).Value.Float() && estimate.Value.Float() < number(limits, 2).Value.Float()+1
	// A bare M with a unit of its own is the mean of something else.
	if after := (cursor{words, mean[1]}); mean[2] < 0 && !after.phrase("years", "year", "y", "yrs", "SD", "and") && after.symbol() != "" {
		estimate.Doubtful = true
	}
	return &Passage{Start: s.start + min(mean[0], limits[0]), End: s.start + max(mean[1], limits[1]),
		Result: reported.Result{Estimates: []*reported.Term{estimate}, Interval: &reported.Interval{Low: number(limits, 1), High: number(limits, 2), IsRange: true}}}
}
