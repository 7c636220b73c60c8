// Package memory allocates the long slices that hold columns.
package memory

import "unsafe"

const largePage = 2 << 20

// Make returns count zeros, which the caller is about to overwrite. Where the
// system allows, it asks for large pages: faults on small ones take a tenth of
// the time of reading a million rows of text, and a fifth for SPSS.
func Make[T any](count int) []T {
	values := make([]T, count)
	if size := uintptr(count) * unsafe.Sizeof(values[0]); size >= largePage/2 {
		adviseLargePages(uintptr(unsafe.Pointer(&values[0])), size)
	}
	return values
}
