package diag

import (
	"errors"
	"io"
	"strings"
	"testing"
)

func TestListSortsFlattensAndDropsRepeats(t *testing.T) {
	var errs List
	errs.Add(nil)
	if errs.Err() != nil {
		t.Fatal("an empty list is an error")
	}
	late := Position{"a.yaml", 10, 2}.Errorf("late")
	errs.Add(errors.Join(Position{File: "b.md", Line: 1}.Wrap(io.EOF), late))
	errs.Add(List{Position{"a.yaml", 9, 5}.Errorf("early"), Position{File: "c"}.Wrap(late)})
	errs.Add(Position{File: "a.yaml"}.Errorf("whole"))
	if err := errs.Err(); err.Error() != "a.yaml: whole\na.yaml:9:5: early\na.yaml:10:2: late\nb.md:1: EOF" || !errors.Is(err, io.EOF) {
		t.Errorf("got\n%v", err)
	}
}

func TestLongListIsCutShort(t *testing.T) {
	var errs List
	for line := range mostShown + 7 {
		errs.Add(Position{File: "a", Line: line + 1}.Errorf("wrong"))
	}
	if got := errs.Error(); !strings.HasSuffix(got, "a:50: wrong\nand 7 more errors") {
		t.Errorf("got\n%s", got)
	}
}
