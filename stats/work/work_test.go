package work

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"
)

func TestSpend(t *testing.T) {
	ctx, cancel := context.WithCancel(WithBudget(t.Context(), 100))
	for _, step := range []struct {
		steps float64
		want  error
	}{{60, nil}, {41, ErrExhausted}, {math.NaN(), ErrExhausted}, {1e300, ErrExhausted}, {40, nil}, {1, ErrExhausted}} {
		if err := Spend(ctx, step.steps); !errors.Is(err, step.want) {
			t.Errorf("spending %v gives %v, want %v", step.steps, err, step.want)
		}
	}
	cancel()
	if err := Spend(ctx, 0); !errors.Is(err, context.Canceled) {
		t.Errorf("after cancelling: %v", err)
	}
	if err := Spend(t.Context(), 1e300); err != nil {
		t.Errorf("with no budget: %v", err)
	}
}

func TestEachDoesEveryTaskOnce(t *testing.T) {
	for _, count := range []int{0, 1, 1000} {
		done := make([]int, count)
		err := Each(count, func(task int) error { done[task]++; return nil })
		if err != nil || slices.ContainsFunc(done, func(times int) bool { return times != 1 }) {
			t.Errorf("%d tasks: %v, %v", count, done, err)
		}
	}
}

func TestParallelReturnsTheFirstFailure(t *testing.T) {
	laterFailed := make(chan struct{})
	err := Parallel(100, 2, func() func(int) error {
		return func(task int) error {
			switch task {
			case 0:
				<-laterFailed
			case 1:
				close(laterFailed)
			default:
				t.Errorf("task %d began after a failure", task)
			}
			return fmt.Errorf("task %d", task)
		}
	})
	if err == nil || err.Error() != "task 0" {
		t.Errorf("got %v", err)
	}
}
