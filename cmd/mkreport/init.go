package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"mkreport/internal/dataset"
	"mkreport/internal/findings"
	"mkreport/internal/scaffold"
)

func (a *app) initCommand() *cobra.Command {
	var from string
	var options dataset.Options
	command := &cobra.Command{
		Use:   "init DIR",
		Short: "Start a study that builds at once",
		Long: `Write DIR/study.yaml, and the schema that gives editors completion. With --from,
copy a CSV, TSV or XLSX file into DIR and fit the study to its columns. No file
is ever replaced.`,
		Example: `  mkreport init trial --from trial.xlsx
  mkreport init example`,
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, dirs []string) error {
			options.Limits = a.limits
			written, err := scaffold.Write(command.Context(), dirs[0], from, options)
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
	command.Flags().StringVar(&from, "from", "", "the data `FILE` to start from")
	command.Flags().StringVar(&options.Sheet, "sheet", "", "the sheet of a workbook")
	command.Flags().StringVar(&options.Encoding, "encoding", "", "the encoding of a file that is not UTF-8, such as windows-1252")
	return command
}
