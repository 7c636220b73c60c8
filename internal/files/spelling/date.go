package spelling

import (
	"cmp"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// DateOrders names the orders of day, month and year.
var DateOrders = [...]string{"dmy", "mdy", "ymd"}

// The sets of orders, with one bit for each.
const (
	dmy = 1 << iota
	mdy
	ymd
	AnyOrder = dmy | mdy | ymd
)

// SecondsPerDay converts between times and dates, which count days.
const SecondsPerDay = 86400

// DateReadings is what a text means under each of [DateOrders].
type DateReadings struct {
	Orders    uint8 // those under which it is a date
	Days      [len(DateOrders)]float64
	ShortYear bool
}

// IsSure reports whether nothing about the date depends on a convention.
func (r DateReadings) IsSure() bool {
	return r.Orders == AnyOrder && !r.ShortYear && r.Days[0] == r.Days[1] && r.Days[1] == r.Days[2]
}

// ParseDate reads 2024-01-31, 31/1/24, 31.01.2024, 31-Jan-24, 31JAN2024 and
// Wednesday, January 31st, 2024, each with an optional time.
func ParseDate(text string) (r DateReadings) {
	const shortest, longest = len("1/1/24"), 60
	if len(text) < shortest || len(text) > longest {
		return r
	}
	if day, ok := timeStamp(text); ok {
		return DateReadings{Orders: AnyOrder, Days: [...]float64{day, day, day}}
	}
	text, clock, ok := cutClock(text)
	if !ok {
		return r
	}
	parts, named, ok := dateParts(text)
	if !ok {
		return r
	}
	allowed := uint8(dmy | mdy)
	switch {
	case len(parts[0]) == 4:
		allowed = ymd
	case named == 0:
		allowed = mdy
	case named == 1, strings.Contains(text, "."):
		allowed = dmy
	case strings.Contains(text, "-"):
		allowed = AnyOrder
	}
	for order, places := range [...][3]int{{2, 1, 0}, {2, 0, 1}, {0, 1, 2}} {
		y, m, d := parts[places[0]], parts[places[1]], parts[places[2]]
		if allowed&(1<<order) == 0 || len(y) != 2 && len(y) != 4 || len(m) > 2 || len(d) > 2 {
			continue
		}
		year, _ := strconv.Atoi(y)
		month, _ := strconv.Atoi(m)
		day, _ := strconv.Atoi(d)
		if len(y) == 2 { // by the rule of spreadsheets
			year, r.ShortYear = 1930+(year+70)%100, true
		}
		if t := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC); t.Day() == day && int(t.Month()) == month {
			r.Orders |= 1 << order
			r.Days[order] = (float64(t.Unix()) + clock) / SecondsPerDay
		}
	}
	if r.Orders != 0 && (allowed == ymd || named >= 0) { // it means the same whatever the order of its neighbours
		day := r.Days[0] + r.Days[1] + r.Days[2]
		r.Orders, r.Days = AnyOrder, [...]float64{day, day, day}
	}
	return r
}

// timeStamp reads the usual spellings of an instant, which is seldom repeated in
// a column. They go through RFC 3339, which package time reads fastest.
func timeStamp(text string) (days float64, ok bool) {
	const clock = len(time.DateOnly)
	if len(text) < len(time.DateTime) || text[4] != '-' || text[clock] != ' ' && text[clock] != 'T' {
		return 0, false
	}
	stamp := append(make([]byte, 0, 64), text...)
	stamp[clock] = 'T'
	if !strings.ContainsAny(text[len(time.DateTime):], "Z+-") {
		stamp = append(stamp, 'Z')
	}
	var t time.Time
	err := t.UnmarshalText(stamp)
	return (float64(t.Unix()) + float64(t.Nanosecond())/1e9) / SecondsPerDay, err == nil
}

// cutClock removes a time of day, and returns it in seconds after midnight UTC.
func cutClock(text string) (date string, seconds float64, ok bool) {
	colon := strings.IndexByte(text, ':')
	if colon < 0 {
		return text, 0, true
	}
	start := strings.LastIndexAny(text[:colon], " T")
	if start < 0 {
		return "", 0, false
	}
	clock := strings.ToUpper(strings.ReplaceAll(strings.TrimSuffix(text[start+1:], "UTC"), " ", ""))
	clock, zone, _ := strings.Cut(clock, "GMT") // as in 1:05 PM GMT+5:30
	ahead, err := time.ParseDuration(cmp.Or(strings.Replace(zone, ":", "h", 1), "0") + [...]string{"h", "m"}[min(strings.Count(zone, ":"), 1)])
	if err != nil {
		return "", 0, false
	}
	for _, layout := range []string{"15:04:05", "15:04", "15:04:05Z07:00", "15:04:05Z0700", "15:04:05Z07", "15:04Z07:00", "3:04:05PM", "3:04PM"} {
		if t, err := time.ParseInLocation(layout, clock, time.UTC); err == nil {
			return text[:start], (t.Sub(time.Date(0, 1, 1, 0, 0, 0, 0, time.UTC)) - ahead).Seconds(), true
		}
	}
	return "", 0, false
}

// dateParts returns the three numbers of a date, and which of them was the name
// of a month, or -1.
func dateParts(text string) (parts [3]string, named int, ok bool) {
	count, named := 0, -1
	for rest := text; rest != ""; rest = strings.TrimLeft(rest, " ,./-") {
		digits := IsDigit(rune(rest[0]))
		end := strings.IndexFunc(rest, func(r rune) bool { return digits && !IsDigit(r) || !digits && !unicode.IsLetter(r) })
		if end < 0 {
			end = len(rest)
		}
		if !digits && end < 2 { // as in the identifier P0012, which is worth refusing quickly
			return parts, 0, false
		}
		part := strings.ToLower(rest[:end])
		rest = rest[end:]
		if !digits {
			if count > 0 && (part == "st" || part == "nd" || part == "rd" || part == "th" || part == "of") || count == 0 && nameIndex(weekdayNames, part) > 0 {
				continue
			}
			month := nameIndex(monthNames, part)
			if month == 0 || named >= 0 || count > 1 {
				return parts, 0, false
			}
			part, named = strconv.Itoa(month), count
		}
		if count == len(parts) {
			return parts, 0, false
		}
		parts[count] = part
		count++
	}
	sameMarks := strings.Count(text, "/") == 2 || strings.Count(text, "-") == 2 || strings.Count(text, ".") >= 2
	return parts, named, count == len(parts) && (named >= 0 || sameMarks)
}

const (
	monthNames   = "january february march april may june july august september october november december"
	weekdayNames = "monday tuesday wednesday thursday friday saturday sunday"
)

// nameIndex returns the place, from 1, of the name that word spells or shortens.
func nameIndex(names, word string) int {
	if len(word) < 3 {
		return 0
	}
	index := 0
	for name := range strings.SplitSeq(names, " ") {
		index++
		if strings.HasPrefix(name, word) {
			return index
		}
	}
	return 0
}

// Clock reads a time such as 1:02:03 as seconds. It takes none of two parts,
// which may be hours or minutes.
func Clock(text string) (seconds float64, ok bool) {
	if strings.Count(text, ":") != 2 {
		return 0, false
	}
	for i, part := range strings.Split(text, ":") {
		x, length, _ := PlainNumber([]byte(strings.TrimLeft(part, "0")), Point)
		if !IsDigits(strings.Replace(part, ".", "", 1)) || i > 0 && x >= 60 || length == 0 && strings.Trim(part, "0") != "" {
			return 0, false
		}
		seconds = 60*seconds + x
	}
	return seconds, true
}
