package main

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// compare prints a row for each peer of each job.
func (b *bench) compare(ctx context.Context, jobs []job) error {
	b.head("Job", "mkreport", "Peer", "Its time", "Ratio", "Target")
	for _, j := range jobs {
		own, others, err := b.measure(ctx, j, j.sizes[0], j.peers)
		if errors.Is(err, errAbsent) {
			fmt.Fprintf(b.log, "skipping %s: %v\n", j.name, err)
			continue
		}
		if err != nil {
			return fmt.Errorf("%s: %w", j.name, err)
		}
		for i, p := range j.peers {
			theirs, ratio, target := "skipped", "", ""
			if p.target > 0 {
				target = times(p.target)
			}
			if other := others[i]; other != nil {
				theirs, ratio = other.String(), times(other.seconds/own.seconds)
				if other.seconds/own.seconds < p.target {
					target += ", **missed**"
				}
			}
			b.row(j.name, own.String(), p.name, theirs, ratio, target)
		}
	}
	return nil
}

// survey prints a row for each job: its times at three sizes, the ratio of the
// last two, and R's time at the largest. A job that fails does not stop the rest.
func (b *bench) survey(ctx context.Context, jobs []job) error {
	b.head("Job", "Sizes", "Small", "Usual", "Large", "Growth", "R, large", "Ratio")
	var failures error
	for _, j := range jobs {
		if _, err := exec.LookPath(j.needs); j.needs != "" && err != nil {
			fmt.Fprintf(b.log, "skipping %s: %s is %v\n", j.name, j.needs, errAbsent)
			continue
		}
		cells, err := b.surveyed(ctx, j)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			cells, failures = []string{"failed"}, errors.Join(failures, fmt.Errorf("%s: %w", j.name, err))
		}
		sizes := message.NewPrinter(language.English).Sprintf("%d; %d; %d %s", j.sizes[0], j.sizes[1], j.sizes[2], j.unit)
		b.row(append([]string{j.name, sizes}, cells...)...)
	}
	return failures
}

func (b *bench) surveyed(ctx context.Context, j job) ([]string, error) {
	small, _, err := b.measure(ctx, j, j.sizes[0], nil)
	if err != nil {
		return nil, err
	}
	usual, _, err := b.measure(ctx, j, j.sizes[1], nil)
	if err != nil {
		return nil, err
	}
	large, others, err := b.measure(ctx, j, j.sizes[2], j.peers)
	if err != nil {
		return nil, err
	}
	theirs, ratio := "", ""
	if len(others) > 0 && others[0] != nil {
		theirs, ratio = others[0].String(), times(others[0].seconds/large.seconds)
	}
	return []string{duration(small.seconds), duration(usual.seconds), large.String(), times(large.seconds / usual.seconds), theirs, ratio}, nil
}

func (b *bench) head(cells ...string) {
	b.row(cells...)
	fmt.Fprintln(b.out, strings.Repeat("|---", len(cells))+"|")
}

func (b *bench) row(cells ...string) { fmt.Fprintln(b.out, "|", strings.Join(cells, " | "), "|") }

func (u usage) String() string {
	text := duration(u.seconds)
	if u.reading > 0.002 {
		text = duration(u.reading) + " + " + duration(u.seconds-u.reading)
	}
	if u.memory > 0 {
		text += fmt.Sprintf(", %.0f MB", float64(u.memory)/1e6)
	}
	if u.page > 0 {
		text += fmt.Sprintf(", a %.0f KB file", float64(u.page)/1e3)
	}
	return text
}

func duration(seconds float64) string {
	if seconds < 1 {
		return fmt.Sprintf("%.0f ms", seconds*1000)
	}
	return fmt.Sprintf("%.2f s", seconds)
}

// times keeps two digits of a small ratio, so that 0.98 does not read as a tie.
func times(ratio float64) string {
	if ratio < 10 {
		return fmt.Sprintf("%.2g×", ratio)
	}
	return fmt.Sprintf("%.0f×", ratio)
}
