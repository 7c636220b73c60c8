// Bench times mkreport, as a whole command, beside its peers, and prints a
// Markdown table. Run it in the repository:
//
//	go run ./tools/bench        # the comparison with R Markdown, Quarto, R and statcheck
//	go run ./tools/bench -wide  # every method, reader, figure and command, at three sizes
//
// It builds mkreport and makes every input from a seed. A peer that is not
// installed is skipped with a message.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
)

// bench holds the settings of a run.
type bench struct {
	out, log io.Writer
	dir      string // holds the program and the inputs
	keep     bool   // leave the inputs there
	mkreport string
	quarto   []string // the command
	peers    bool
	cpu      bool
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, out, log io.Writer) error {
	b := &bench{out: out, log: log}
	flags := flag.NewFlagSet("bench", flag.ExitOnError)
	wide := flags.Bool("wide", false, "time every method, reader, figure and command at three sizes")
	pattern := flags.String("run", "", "run only the jobs whose names match this `regexp`")
	conda := flags.String("conda", "", "take Quarto from this conda environment's `folder`, and not from the PATH")
	flags.BoolVar(&b.peers, "peers", true, "time the peers too")
	flags.BoolVar(&b.cpu, "cpu", false, "report CPU time, which is steadier on a busy machine")
	flags.StringVar(&b.dir, "keep", "", "make the inputs in this `folder` and leave them there")
	if err := flags.Parse(args); err != nil {
		return err
	}
	b.keep = b.dir != ""

	chosen, err := regexp.Compile("(?i)" + *pattern)
	if err != nil {
		return err
	}
	jobs, report := comparison(), b.compare
	if *wide {
		jobs, report = survey(), b.survey
	}
	jobs = slices.DeleteFunc(jobs, func(j job) bool { return !chosen.MatchString(j.name) })
	if len(jobs) == 0 {
		return fmt.Errorf("no job's name matches %q", *pattern)
	}

	if b.quarto, err = quartoIn(ctx, *conda); err != nil {
		return err
	}
	if !b.keep {
		if b.dir, err = os.MkdirTemp("", "mkreport-bench"); err != nil {
			return err
		}
		defer os.RemoveAll(b.dir)
	}
	if err := b.build(ctx); err != nil {
		return err
	}
	fmt.Fprintf(log, "%s/%s, %d cores, %s\n\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version())
	return report(ctx, jobs)
}

func (b *bench) build(ctx context.Context) (err error) {
	// Windows needs the extension, and it does no harm elsewhere.
	if b.mkreport, err = filepath.Abs(filepath.Join(b.dir, "mkreport.exe")); err != nil {
		return err
	}
	command := exec.CommandContext(ctx, "go", "build", "-o", b.mkreport, "mkreport/cmd/mkreport")
	command.Env = append(os.Environ(), "CGO_ENABLED=0")
	command.Stderr = b.log
	if err := command.Run(); err != nil {
		return fmt.Errorf("building mkreport: %w", err)
	}
	return nil
}
