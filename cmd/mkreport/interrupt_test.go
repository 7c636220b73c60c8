//go:build unix

package main

import (
	"bufio"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// The build has no end but the signal. Its style sheet is a pipe, which shows when it has begun.
func TestInterruptStopsABuild(t *testing.T) {
	dir := t.TempDir()
	spec, css := filepath.Join(dir, "study.yaml"), filepath.Join(dir, "own.css")
	if err := errors.Join(os.WriteFile(spec, []byte(`values: {n: "sum(k, 1, 1e13, k)"}`), 0o600), syscall.Mkfifo(css, 0o600)); err != nil {
		t.Fatal(err)
	}
	var stderr strings.Builder
	build := exec.CommandContext(t.Context(), "mkreport", "build", "--limit", "work=1e18", "--css", css)
	build.Dir, build.Stderr = dir, &stderr
	if err := errors.Join(build.Start(), os.WriteFile(css, nil, 0o600)); err != nil {
		t.Fatal(err)
	}
	err := errors.Join(build.Process.Signal(os.Interrupt), build.Wait())
	if _, absent := os.Stat(filepath.Join(dir, "site")); build.ProcessState.ExitCode() != statusInterrupted || !strings.HasPrefix(stderr.String(), "interrupted\n") || absent == nil {
		t.Errorf("got %v and %q; the site: %v", err, &stderr, absent)
	}
}

func TestServeListensOnLoopbackUntilInterrupted(t *testing.T) {
	server := exec.CommandContext(t.Context(), "mkreport", "serve", t.TempDir(), "--port", "0")
	output, err := server.StdoutPipe()
	if err := errors.Join(err, server.Start()); err != nil {
		t.Fatal(err)
	}
	line, _ := bufio.NewReader(output).ReadString('\n')
	if err := errors.Join(server.Process.Signal(os.Interrupt), server.Wait()); err != nil || !strings.HasPrefix(line, "serving on http://127.0.0.1:") {
		t.Errorf("got %q, %v", line, err)
	}
}
