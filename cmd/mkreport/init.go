package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"mkreport/internal/files/dataset"
	"mkreport/internal/judge/findings"
	"mkreport/internal/report/scaffold"
)

func (a *app) initCommand() *cobra.Command {
	var from []string
	var options dataset.Options
	command := &cobra.Command{
		Use:   "init DIR",
		Short: "Start a study that builds at once",
		Long: `Write DIR/study.yaml, and the schema that gives editors completion. With --from,
copy a CSV, TSV, XLSX, SPSS or Stata file into DIR and fit the study to its
columns. No file is ever replaced. If the file cannot be read as it is, the
error names a key; give that as a flag, and the study will have it.`,
		Example: `  mkreport init trial --from trial.xlsx
  mkreport init example`,
		Args: argumentCount(1, 1),
		RunE: func(command *cobra.Command, dirs []string) error {
			options.Limits = a.limits
			if len(from) > 1 {
				return errors.New("init starts from one file; add the others to the study under `data`, with `join` or `stack`")
			}
			written, err := scaffold.Write(command.Context(), dirs[0], cmp.Or(from...), options)
			if err != nil {
				return err
			}
			for _, path := range written {
				fmt.Fprintln(a.stdout, "wrote", findings.Harmless(path))
			}
			_, err = fmt.Fprintf(a.stdout, "next: mkreport build %s\n", dirs[0])
			return err
		},
	}
	command.Flags().StringArrayVar(&from, "from", nil, "the data `FILE` to start from")
	command.Flags().StringVar(&options.Sheet, "sheet", "", "the sheet of a workbook")
	command.Flags().StringVar(&options.Range, "range", "", "the cells of a sheet, such as B3:F40")
	command.Flags().IntVar(&options.Header, "header", 0, "the `LINE` that has the names of the columns")
	command.Flags().IntSliceVar(&options.Skip, "skip", nil, "`LINES` to leave out")
	command.Flags().StringVar(&options.Separator, "separator", "", "the character between cells, or tab or space")
	command.Flags().StringVar(&options.Totals, "totals", "", "keep or drop rows of totals")
	command.Flags().StringVar(&options.Encoding, "encoding", "", "the encoding of a file that is not UTF-8, such as windows-1252")
	return command
}
