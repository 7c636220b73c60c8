package memory

import "syscall"

// adviseLargePages covers every large page that the memory touches, and so some
// of its neighbours. That is harmless, since it is only advice.
func adviseLargePages(start, size uintptr) {
	from, to := start&^(largePage-1), (start+size+largePage-1)&^(largePage-1)
	_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, from, to-from, syscall.MADV_HUGEPAGE)
}
