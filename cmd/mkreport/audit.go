package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"mkreport/internal/base/diag"
	"mkreport/internal/judge/findings"
	"mkreport/internal/paper/audit"
	"mkreport/internal/paper/audit/output"
	"mkreport/internal/paper/scan"
	"mkreport/internal/report/pipeline"
)

func (a *app) auditCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "audit MANUSCRIPT --against PATH...",
		Short: "Check every number in a manuscript against the analysis behind it",
		Long: `Trace each number of a manuscript to the result that it reports, and say whether
it matches or differs. A number with no result that is surely its own is untraced.

The manuscript is in any format that scan reads. A PATH is a study, or a file or
folder of results: CSV, XLSX, JSON, the console output of R, Stata, SPSS or
Python, and tables in LaTeX, Markdown or HTML. Tables of records are left out.`,
		Example: `  mkreport audit manuscript.docx --against output
  mkreport audit paper.tex --against tables --against main.log --strict
  mkreport audit manuscript.docx --against trial --format html > audit.html
  mkreport audit manuscript.docx --against output --format docx -o commented.docx`,
		Args: argumentCount(1, 1),
	}
	against := command.Flags().StringArray("against", nil, "the `PATH` of a study, or of a file or folder of results; may be repeated")
	format := formatFlag(command, "text", "json", "github", "csv", "html", "docx")
	target := command.Flags().StringP("output", "o", "", "the `FILE` to write the commented manuscript to, for --format docx")
	var options audit.Options
	command.Flags().BoolVar(&options.Strict, "strict", false, "exit with status 1 also if a number is untraced")
	namedEncoding := encodingFlag(command)
	command.RunE = func(command *cobra.Command, paths []string) (err error) {
		if len(*against) == 0 {
			return errors.New("name the results to audit against, as in --against output")
		}
		if options.Encoding, err = namedEncoding(); err != nil {
			return err
		}
		if err := checkWordOutput(*format, *target, paths); err != nil {
			return err
		}
		options.Limits = a.limits
		results, err := a.gatherResults(command.Context(), *against, paths[0], options)
		if err != nil {
			return err
		}
		found, err := audit.Run(command.Context(), paths[0], results, options)
		if err != nil {
			return err
		}
		return a.writeAudit(command.Context(), found, *format, *target)
	}
	return command
}

// gatherResults runs the studies among some paths, and reads the other files, except the manuscript itself.
func (a *app) gatherResults(ctx context.Context, paths []string, manuscript string, options audit.Options) (*audit.Results, error) {
	var studies, others []string
	for _, path := range paths {
		if _, err := os.Stat(path); err != nil {
			return nil, fmt.Errorf("--against %s: %w", path, errors.Unwrap(err))
		}
		if isStudy(path) {
			studies = append(studies, path)
		} else {
			others = append(others, path)
		}
	}
	results := new(audit.Results)
	if err := a.addStudies(ctx, results, studies); err != nil {
		return nil, err
	}
	files := slices.DeleteFunc(scan.FindKnown(others, output.Known), func(path string) bool { return isSameFile(path, manuscript) })
	if err := results.AddFiles(ctx, files, options.Options); err != nil {
		return nil, err
	}
	if results.IsEmpty() {
		a.printNotes(results.Notes)
		return nil, errors.New("there is no result to audit against; name a study, or CSV, XLSX or JSON files, or console output in txt, log or Rout files")
	}
	return results, nil
}

// isStudy reports whether a path is a spec, or a folder that holds one.
func isStudy(path string) bool {
	_, err := os.Stat(filepath.Join(path, pipeline.SpecFile))
	return err == nil || filepath.Ext(path) == ".yaml" || filepath.Ext(path) == ".yml"
}

func isSameFile(first, second string) bool {
	a, errA := os.Stat(first)
	b, errB := os.Stat(second)
	return errA == nil && errB == nil && os.SameFile(a, b)
}

func (a *app) addStudies(ctx context.Context, results *audit.Results, paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	selection, err := pipeline.Find(paths, a.limits)
	if err != nil {
		return err
	}
	studies, err := a.runStudies(ctx, selection, pipeline.Options{}, nil)
	if err != nil {
		return err
	}
	for _, study := range studies {
		for _, page := range study.Pages {
			if err := results.AddStudy(study.Path, page.Each.String(), page.Values, page.Document, a.limits); err != nil {
				return err
			}
		}
	}
	return nil
}

func (a *app) writeAudit(ctx context.Context, found *audit.Audit, format, target string) (err error) {
	switch format {
	case "docx":
		docx, err := found.Commented(ctx, a.limits)
		if err != nil {
			return diag.Position{File: found.Path}.Wrap(err)
		}
		a.printNotes(found.Notes)
		return a.writeWord(docx, target, found.Report)
	case "html":
		err = found.WriteHTML(a.stdout)
	case "text":
		err = found.WriteText(a.stdout)
	default:
		err = findings.WriterFor(format)(a.stdout, found.Report)
	}
	if err != nil {
		return err
	}
	return outcome(found.Report)
}
