package output

import "math"

// precision is the finest that the values under one heading have.
type precision struct {
	width    float64 // of a last digit
	relative float64 // to the first digit
	isFull   bool    // nothing was rounded
}

// isFull reports whether v has all the digits that a computer keeps.
func (v *Value) isFull() bool { return v.High-v.Low < 1e-11*math.Abs(v.X) }

// magnitude is the power of ten of v's first digit.
func (v *Value) magnitude() float64 { return math.Pow10(int(math.Floor(math.Log10(math.Abs(v.X))))) }

// restoreZeros gives back the final zeros that a writer of files drops: beside 0.11, 0.3 is 0.30.
// A column may be rounded to decimals or to digits, so the coarser of the two holds.
func (b *Block) restoreZeros() {
	finest := map[string]precision{}
	for i := range b.Rows[:min(len(b.Rows), sampleLines)] {
		for _, v := range b.Rows[i].Values {
			if v.IsBound || v.Low == v.High || v.X == 0 {
				continue
			}
			own := precision{v.High - v.Low, (v.High - v.Low) / v.magnitude(), v.isFull()}
			if p, ok := finest[v.Heading]; ok {
				own = precision{min(p.width, own.width), min(p.relative, own.relative), p.isFull || own.isFull}
			}
			finest[v.Heading] = own
		}
	}
	for i := range b.Rows {
		for j := range b.Rows[i].Values {
			v := &b.Rows[i].Values[j]
			if v.IsBound || v.Low == v.High || v.isFull() {
				continue
			}
			switch p, ok := finest[v.Heading]; {
			case p.isFull:
				v.Low, v.High = v.X, v.X
			// A console or a report prints its zeros, and the parts of one cell are rounded each in its own way.
			case ok && !b.Rows[i].IsShown && v.Printed == nil && !b.Rows[i].hasParts(j) && v.X != 0:
				half := min(v.High-v.Low, max(p.width, p.relative*v.magnitude())) / 2
				v.Low, v.High = v.X-half, v.X+half
			}
		}
	}
}

// hasParts reports whether a value shares its cell with another, as in "12.5 (3.41)".
func (r *Row) hasParts(at int) bool {
	return r.Values[at].Part > 0 || at+1 < len(r.Values) && r.Values[at+1].Part > 0
}
