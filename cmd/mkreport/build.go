package main

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"mkreport/internal/base/english"
	"mkreport/internal/judge/findings"
	"mkreport/internal/report/pipeline"
	"mkreport/internal/report/site"
)

func (a *app) buildCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "build [PATH...]",
		Short: "Write a page and a JSON file for each study",
		Long: `Write DIR/NAME.html and DIR/NAME.json for each study, and DIR/index.html for
several. A PATH is a spec file, or a folder (default .), which stands for every
study.yaml below it. After an error nothing is written.`,
		Example: `  mkreport build
  mkreport build reports -o public
  mkreport build trial --format docx`,
	}
	dir := command.Flags().StringP("output", "o", "site", "the `DIR` to write to")
	formats := []string{string(site.HTML), string(site.Markdown), string(site.PDF), string(site.Word)}
	format := formatFlag(command, formats...)
	figureNames := command.Flags().StringSlice("figures", nil, "also write each figure to NAME_files/ as a file of this `FORMAT`: svg, png, or svg,png")
	look := lookFlags(command)
	command.RunE = func(command *cobra.Command, paths []string) error {
		frame, err := look.frame()
		if err == nil && site.Format(*format) == site.PDF {
			_, err = site.FindBrowser()
		}
		if err != nil {
			return err
		}
		_, absent := os.Stat(*dir)
		if kind := strings.TrimPrefix(filepath.Ext(*dir), "."); absent != nil && slices.Contains(formats, kind) {
			return fmt.Errorf("-o names a folder, and each file takes its study's name; for a .%s file write --format %[1]s", kind)
		}
		var figures []site.FigureFormat
		for _, name := range *figureNames {
			if name != string(site.SVG) && name != string(site.PNG) {
				return fmt.Errorf("--figures takes svg, png or both, not %q", name)
			}
			figures = append(figures, site.FigureFormat(name))
		}
		selection, err := pipeline.Find(paths, a.limits)
		if err != nil {
			return err
		}
		var changes site.Changes
		studies, err := a.runStudies(command.Context(), selection, pipeline.Options{}, func(studies []*pipeline.Study) (err error) {
			s := site.Site{Title: selection.Title, Studies: studies, Format: site.Format(*format), Figures: figures, Frame: frame, Whole: selection.Whole, Name: selection.Name}
			changes, err = s.Write(command.Context(), *dir)
			return err
		})
		if err != nil {
			return err
		}
		for _, study := range studies {
			if names := study.Pages[0].Withheld; names != nil {
				fmt.Fprintln(a.stderr, findings.Harmless(fmt.Sprintf("%s: note: the JSON and downloads withhold some cells of %s, which are labels or single values of private data that the page does not show; `mkreport results` has them all", study.Path, english.List(names, 5))))
			}
		}
		for _, name := range changes.Removed {
			fmt.Fprintln(a.stdout, "removed", findings.Harmless(filepath.Join(*dir, name)))
		}
		return a.reportBuild(pipeline.Findings(studies), *dir, slices.DeleteFunc(changes.Written, func(name string) bool {
			return path.Ext(name) != "."+*format && !slices.Contains(*figureNames, strings.TrimPrefix(path.Ext(name), "."))
		}))
	}
	return command
}

func (a *app) reportBuild(report findings.Report, dir string, pages []string) error {
	const mostListed = 10
	a.printNotes(report.Notes)
	for _, entry := range report.Entries {
		if entry.Unexpected {
			for _, line := range slices.Concat([]string{fmt.Sprintf("%s %s: printed %s, recomputed %s", entry.Subject, entry.Verdict, entry.Printed, entry.Recomputed())}, entry.Remarks()) {
				fmt.Fprintln(a.stderr, findings.Harmless(entry.Where()+": "+line))
			}
		}
	}
	if len(pages) > mostListed {
		fmt.Fprintf(a.stdout, "wrote %d pages to %s\n", len(pages), dir)
		pages = nil
	}
	for _, page := range pages {
		fmt.Fprintln(a.stdout, "wrote", findings.Harmless(filepath.Join(dir, page)))
	}
	if len(report.Entries) > 0 {
		fmt.Fprintln(a.stdout, report.Summary())
	}
	return outcome(report)
}
