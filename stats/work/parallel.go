package work

import (
	"cmp"
	"runtime"
	"sync"
	"sync/atomic"
)

// Parallel does tasks 0 to count-1 on up to workers goroutines, or on all cores
// if workers is 0. Each goroutine calls start once, for a function that may
// keep state between its tasks.
//
// Tasks are taken in order and none is begun after a failure, so the error
// returned, that of the first task to fail, does not depend on timing.
func Parallel(count, workers int, start func() func(task int) error) error {
	workers = cmp.Or(workers, runtime.GOMAXPROCS(0))
	errs := make([]error, count)
	var next atomic.Int64
	run := func() {
		do := start()
		for task := int(next.Add(1)) - 1; task < count; task = int(next.Add(1)) - 1 {
			errs[task] = do(task)
			if errs[task] != nil {
				next.Store(int64(count))
			}
		}
	}
	var group sync.WaitGroup
	for range min(workers, count) - 1 {
		group.Go(run)
	}
	run()
	group.Wait()
	return cmp.Or(errs...)
}

// Each is [Parallel] on all cores, for tasks that keep no state.
func Each(count int, do func(task int) error) error {
	return Parallel(count, 0, func() func(int) error { return do })
}

// Do is [Each] for tasks that cannot fail.
func Do(count int, do func(task int)) {
	_ = Each(count, func(task int) error { do(task); return nil })
}

// RangeSize is the length of the pieces of [Ranges].
const RangeSize = 1 << 14

// Ranges calls do on all cores, with pieces from ≤ i < to that cover 0 ≤ i < count.
// It is for loops that take a few nanoseconds a turn, and the pieces do not depend on the cores.
func Ranges(count int, do func(from, to int)) { Pieces(count, RangeSize, do) }

// Pieces is [Ranges] with pieces of any size, for turns that take longer.
func Pieces(count, size int, do func(from, to int)) {
	if count <= size {
		do(0, count)
		return
	}
	Do((count+size-1)/size, func(i int) { do(i*size, min((i+1)*size, count)) })
}
