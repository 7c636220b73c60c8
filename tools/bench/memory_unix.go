//go:build unix

package main

import (
	"os"
	"runtime"
	"syscall"
)

// peakMemory returns the peak resident bytes of the process, or of its largest
// child. Linux starts that count at the parent's, so inputs are streamed and
// this program stays smaller than anything that it times.
func peakMemory(state *os.ProcessState) int64 {
	peak := int64(state.SysUsage().(*syscall.Rusage).Maxrss) //nolint:unconvert // int32 on some systems
	if runtime.GOOS == "darwin" {
		return peak
	}
	return peak << 10
}
