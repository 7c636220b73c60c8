package wide

import (
	"math"
	"strconv"
)

// Constants split into a float64 and its remainder, because an exponent of
// thousands multiplies the rounding error of a single float64.
const (
	log2Of10   = math.Ln10 / math.Ln2
	log2Of10Hi = 0x1.a934f0979a371p+1
	log2Of10Lo = log2Of10 - log2Of10Hi
	log2OfEHi  = 0x1.71547652b82fep+0
	log2OfELo  = math.Log2E - log2OfEHi
)

// exp2Product returns 2^(x × (hi + lo)).
func exp2Product(x, hi, lo float64) Number {
	power := float64(x * hi)
	if !(math.Abs(power) <= 2*maxExp) {
		return Number{frac: math.Exp2(power)}
	}
	whole := math.Round(power)
	rest := (power - whole) + math.FMA(x, hi, -power) + x*lo
	carry := math.Round(rest)
	return Ldexp(math.Exp2(rest-carry), int64(whole+carry))
}

// Exp returns e^x. It turns a logarithm from a hot loop into a Number.
func Exp(x float64) Number {
	if math.Abs(x) < widestPower {
		power := [1]float64{x}
		Exps(power[:])
		return Number{frac: power[0]}
	}
	return exp2Product(x, log2OfEHi, log2OfELo)
}

// Pow10 returns 10^x.
func Pow10(x float64) Number {
	switch size := math.Abs(x); {
	case size > 307 || x != math.Trunc(x):
		return exp2Product(x, log2Of10Hi, log2Of10Lo)
	case size <= 22:
		return Number{frac: math.Pow10(int(x))}
	}
	// Further out math.Pow10 rounds twice, and 10^-30 would not equal 1e-30.
	power, _ := strconv.ParseFloat("1e"+strconv.Itoa(int(x)), 64)
	return Number{frac: power}
}

// Log returns the natural logarithm of x.
func (x Number) Log() float64 { return math.Log(x.frac) + float64(x.exp)*math.Ln2 }

// Log10 returns the decimal logarithm of x, exactly at powers of ten.
func (x Number) Log10() float64 {
	log := x.Log() / math.Ln10
	if whole := math.Round(log); math.Abs(log-whole) < 1e-9 && Pow10(whole) == x {
		return whole
	}
	return log
}

// Sqrt returns the square root of x.
func (x Number) Sqrt() Number {
	if x.exp == 0 {
		return Number{frac: math.Sqrt(x.frac)}
	}
	odd := x.exp & 1
	return Ldexp(math.Sqrt(x.frac*float64(1+odd)), (x.exp-odd)/2)
}

// Pow returns x^y, which is NaN for a negative x unless y is an integer.
func (x Number) Pow(y Number) Number {
	power := y.Float()
	if y.exp < 0 {
		power = math.Copysign(smallestNormal, y.frac) // not 0, which would make 0^y 1
	}
	if power == 2 {
		return x.Mul(x)
	}
	if x.exp == 0 {
		if x.frac == 10 && y.IsInteger() {
			return Pow10(power)
		}
		if z := math.Pow(x.frac, power); IsNormal(z) || x.frac == 0 || !x.IsFinite() {
			return Number{frac: z}
		}
	}
	if x.frac < 0 {
		if !y.IsInteger() {
			return Number{frac: math.NaN()}
		}
		return x.Neg().Pow(y).Scale(math.Pow(-1, power))
	}
	if x.exp == 0 && 0.5 < x.frac && x.frac < 2 {
		return Exp(power * math.Log(x.frac)) // near 1, exponent and fraction would cancel
	}
	frac, exp := x.Frexp()
	if frac < math.Sqrt2/2 {
		frac, exp = 2*frac, exp-1
	}
	return exp2Product(power, float64(exp), math.Log(frac)/math.Ln2)
}
