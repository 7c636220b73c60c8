package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// stopwatch is an R script that prints the least times of two pieces of code.
const stopwatch = `for (name in strsplit("%s", " ")[[1]]) suppressMessages(library(name, character.only = TRUE))
best <- function(code) {
  times <- c()
  while (length(times) < %d && sum(times) < %g)
    times <- c(times, sum(system.time(suppressWarnings(eval(code, globalenv())))[%s]))
  min(times)
}
set.seed(1)
sink(nullfile())
taken <- c(best(quote({%s})), best(quote({%s})))
sink()
cat(taken)
`

// quartoIn returns the command for Quarto. A conda environment is activated
// here, once, so that this is no part of Quarto's time.
func quartoIn(ctx context.Context, environment string) ([]string, error) {
	if environment == "" {
		return []string{"quarto"}, nil
	}
	settings, err := exec.CommandContext(ctx, "micromamba", "run", "-p", environment, "env", "-0").Output()
	if err != nil {
		return nil, fmt.Errorf("activating %s with micromamba: %w", environment, err)
	}
	changed := slices.DeleteFunc(strings.Split(string(settings), "\x00"), func(setting string) bool {
		return !strings.Contains(setting, "=") || slices.Contains(os.Environ(), setting)
	})
	return slices.Concat([]string{"env"}, changed, []string{"quarto"}), nil
}

func (b *bench) timePeer(ctx context.Context, dir string, p peer, n int) (u usage, err error) {
	argv := p.command
	switch {
	case argv == nil:
		argv = []string{"Rscript", "peer.R"}
	case argv[0] == "quarto":
		argv = slices.Concat(b.quarto, argv[1:])
	}
	if _, err := exec.LookPath(argv[0]); err != nil {
		return u, fmt.Errorf("%s is %w", argv[0], errAbsent)
	}
	for name := range strings.FieldsSeq(p.library) {
		if exec.CommandContext(ctx, "Rscript", "-e", fmt.Sprintf("find.package('%s')", name)).Run() != nil {
			return u, fmt.Errorf("the R package %s is %w", name, errAbsent)
		}
	}
	if p.command != nil {
		return b.repeat(ctx, dir, argv, 0, p.page)
	}

	clock := "3"
	if b.cpu {
		clock = "1:2"
	}
	script := fmt.Sprintf(stopwatch, p.library, leastRuns, mostTotal.Seconds(), clock, p.read, p.code)
	if err := fixed("peer.R", script)(dir, n); err != nil {
		return u, err
	}
	var complaints bytes.Buffer
	command := exec.CommandContext(ctx, argv[0], argv[1:]...)
	command.Dir, command.Stderr = dir, &complaints
	times, err := command.Output()
	if err != nil {
		return u, fmt.Errorf("%w: %s", err, &complaints)
	}
	_, err = fmt.Sscan(string(times), &u.reading, &u.seconds)
	u.seconds += u.reading
	return u, err
}
