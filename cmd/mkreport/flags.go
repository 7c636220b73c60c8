package main

import (
	"fmt"
	"html/template"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"mkreport/internal/source"
	"mkreport/render"
)

// choice is the value of a flag that takes one of a few words.
type choice struct {
	value   string
	choices []string
}

// formatFlag adds --format, whose default is the first of the formats.
func formatFlag(command *cobra.Command, formats ...string) *string {
	format := &choice{formats[0], formats}
	command.Flags().Var(format, "format", "the format of the output")
	_ = command.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
	return &format.value
}

func (c *choice) String() string { return c.value }

func (c *choice) Type() string { return strings.Join(c.choices, "|") }

func (c *choice) Set(value string) error {
	if !slices.Contains(c.choices, value) {
		return fmt.Errorf("the choices are %s", strings.Join(c.choices, ", "))
	}
	c.value = value
	return nil
}

// look is the user's own style. It comes by flags, because a study from a
// stranger must not be able to set it.
type look struct{ css, template string }

func lookFlags(command *cobra.Command) *look {
	l := new(look)
	command.Flags().StringVar(&l.css, "css", "", "a style sheet `FILE` to apply after the built-in one")
	command.Flags().StringVar(&l.template, "template", "", "a page template `FILE` to use instead of the built-in one")
	return l
}

func (l *look) frame() (frame render.Frame, err error) {
	if frame.CSS, err = readText(l.css); err != nil || l.template == "" {
		return frame, err
	}
	text, err := readText(l.template)
	if err == nil {
		frame.Template, err = template.New(filepath.Base(l.template)).Parse(text)
	}
	return frame, err
}

func readText(path string) (string, error) {
	if path == "" {
		return "", nil
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	return source.File{Name: path, Bytes: content}.Text()
}
