package spelling

// A word is eight bytes of text, with the first one lowest, that are treated at once.

// zeros turns the digits of a word into their values, by exclusive or.
const zeros = 0x3030303030303030

// lastBytes masks the end of a word, by its length.
var lastBytes = [9]uint64{0, 0xff << 56, 0xffff << 48, 0xffffff << 40, 0xffffffff << 32, 0xffffffffff << 24, 0xffffffffffff << 16, 0xffffffffffffff << 8, 1<<64 - 1}

// nonDigits has a bit for each byte of a word, less zeros, that is no digit. It may
// have one too for a digit after a byte that is not ASCII.
func nonDigits(word uint64) uint8 {
	const toTop, tops, gather = 0x7676767676767676, 0x8080808080808080, 0x0002040810204081
	return uint8(((word + toTop) | word) & tops * gather >> 56)
}

// joinDigits returns the number that the digits of a word, less zeros, spell.
// They are joined in pairs, then in fours, and then all.
func joinDigits(word uint64) uint64 {
	word = word * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	word = word * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	return word * (10000<<32 + 1) >> 32
}
