package main

import (
	"io"
	"os"
	"strings"
	"testing"
)

// Each example must be of its own command, with flags that exist and a fitting number of arguments.
func TestEveryCommandHasExamples(t *testing.T) {
	for _, command := range new(app).rootCommand().Commands() {
		if command.Short == "" || command.Long == "" || command.Example == "" {
			t.Errorf("%s lacks a summary, a description or examples", command.Name())
		}
		for line := range strings.Lines(command.Example) {
			line, _, _ = strings.Cut(strings.ReplaceAll(line, ">", "|"), "|")
			found, rest, err := new(app).rootCommand().Find(strings.Fields(line)[1:])
			if err == nil {
				err = found.ParseFlags(rest)
			}
			if err == nil {
				err = found.ValidateArgs(found.Flags().Args())
			}
			if err != nil || found.Name() != command.Name() {
				t.Errorf("%s: %v", line, err)
			}
		}
	}
}

func TestReferenceIsCurrent(t *testing.T) {
	var want strings.Builder
	if status := run(t.Context(), []string{"methods", "--format", "md"}, &want, io.Discard); status != statusOK {
		t.Fatalf("exit status %d", status)
	}
	got, err := os.ReadFile("../../docs/reference.md")
	if err != nil || strings.ReplaceAll(string(got), "\r\n", "\n") != want.String() {
		t.Error("docs/reference.md is out of date; in the repository's top folder, run\n\tgo run ./cmd/mkreport methods --format md > docs/reference.md")
	}
}
