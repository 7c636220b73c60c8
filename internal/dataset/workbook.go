package dataset

import "context"

func isWorkbook(Source) bool { return false }
func openWorkbook(ctx context.Context, source Source, options Options) (*grid, error) {
	return openText(ctx, source, options)
}
func columnLetters(int) string { return "" }
