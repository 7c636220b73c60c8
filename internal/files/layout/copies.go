package layout

import (
	"bytes"

	"mkreport/internal/files/grid"
)

// noteCopies tells of records that start again, as they do where an export was
// appended to an earlier one. They may be meant, so they are kept. In a long table
// it looks only at the middle.
func (l *Layout) noteCopies() {
	const fewestFields, fewest, mostSearched = 3, 10, 2000
	count := len(l.Records)
	if len(l.Names) < fewestFields || count < 2*fewest {
		return
	}
	from, to := fewest, count-fewest
	if count > mostSearched {
		from, to = count/2, count/2
	}
	line := func(row grid.Row) []byte { return bytes.TrimSpace(l.Text(row).Bytes) }
	first := line(l.Records[0])
	for start := from; start <= to; start++ {
		if !bytes.Equal(line(l.Records[start]), first) {
			continue
		}
		// Few different records may well recur in one order, as sorted categories do.
		distinct, length, copied := map[string]bool{}, min(start, count-start, grid.SampleRows), 0
		for ; copied < length && bytes.Equal(line(l.Records[copied]), line(l.Records[start+copied])); copied++ {
			distinct[string(line(l.Records[copied]))] = true
		}
		if copied == length && len(distinct) >= fewest {
			l.Notef("The records start again on %s, and count twice.", l.Place(l.Records[start]))
			return
		}
	}
}
