//go:build !linux

package memory

func adviseLargePages(_, _ uintptr) {}
