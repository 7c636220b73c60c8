package main

import (
	"os"
	"sync/atomic"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"mkreport/internal/judge/findings"
)

// progress shows work that lasts over a second, if standard error is a terminal.
// Its methods may be called from any goroutine.
type progress struct {
	done     atomic.Int64
	activity atomic.Pointer[string]
	stop     func()
}

// startProgress begins to show the progress of a job with that number of parts. Call stop before printing anything.
func (a *app) startProgress(parts int) *progress {
	p := &progress{stop: func() {}}
	terminal, ok := a.stderr.(*os.File)
	if !ok || !term.IsTerminal(int(terminal.Fd())) {
		return p
	}
	if parts == 1 {
		parts = -1 // a spinner
	}
	quit, finished := make(chan struct{}), make(chan struct{})
	p.stop = func() { close(quit); <-finished }
	go func() {
		defer close(finished)
		var bar *progressbar.ProgressBar
		for wait := time.Second; ; wait = 100 * time.Millisecond {
			select {
			case <-quit:
				if bar != nil {
					_ = bar.Clear()
				}
				return
			case <-time.After(wait):
			}
			if bar == nil {
				bar = progressbar.NewOptions(parts, progressbar.OptionSetWriter(terminal), progressbar.OptionSetWidth(20),
					progressbar.OptionSetSpinnerChangeInterval(0), progressbar.OptionSetPredictTime(false))
			}
			if activity := p.activity.Load(); activity != nil {
				bar.Describe(findings.Harmless(*activity))
			}
			_ = bar.Set64(p.done.Load()) // a terminal that has gone needs no progress
		}
	}()
	return p
}

func (p *progress) describe(activity string) { p.activity.Store(&activity) }

func (p *progress) advance() { p.done.Add(1) }
