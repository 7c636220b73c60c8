// Package pipeline takes studies along the line load → compute → check → render.
// Every command is a prefix of that line, and package site writes its end.
package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode"

	"mkreport/internal/base/diag"
	"mkreport/internal/base/limits"
	"mkreport/internal/base/lists"
	"mkreport/internal/files/source"
	"mkreport/internal/report/calc"
	"mkreport/internal/report/check"
	"mkreport/internal/report/engine"
	"mkreport/internal/report/method/catalogue"
	"mkreport/internal/report/study"
	"mkreport/render"
	"mkreport/render/document"
	"mkreport/render/html"
	"mkreport/stats/result"
	"mkreport/stats/work"
)

// Options say how to run studies.
type Options struct {
	// ComputeOnly stops after the values: claims and the report are not looked at.
	ComputeOnly bool
	// Only, if set, is the one name or path that is computed, with all that it rests on.
	Only    string
	Limits  limits.Set
	Version string
	// Earlier holds former runs, by the spec's path, whose data files have not
	// changed since. Their results are kept if only the text is new.
	Earlier map[string]*Study
	// Starting and Finished, if set, report progress from any goroutine.
	Starting func(study, name string)
	Finished func()
}

// Study is the outcome of one spec.
type Study struct {
	Target
	Pages []*Page // one, or one for each value of `each`
	// Err holds all independent errors. If it is set, Pages are incomplete.
	Err error

	spec   *study.Spec
	lines  []string        // of the spec
	names  map[string]bool // of the columns and outputs that the spec or the report's actions may use
	folder *source.Folder  // from which the spec and the text are read
	report source.File
	*computation
}

// computation is the part of a study that its text cannot change.
type computation struct {
	data    *source.Folder // from which the engine reads
	digests func() []source.Digest
	restsOn string // the study's basis at the time
	pages   []computedPage
	isSound bool
}

type computedPage struct {
	engine.Page
	name   string
	values *result.Result
	claims []*check.Claim
	errs   diag.List
	// isFinal says that no text is to be composed.
	isFinal bool
}

// Page is a study, or one repetition of it.
type Page struct {
	Name string
	Each result.Value // its value of `each`, if the study has that
	// Values are complete, and Published is what of them may leave the machine.
	Values, Published *result.Result
	// Withheld names the values that lose a part on the way, and Masked those
	// of which the built-in report hides a part.
	Withheld, Masked []string
	Claims           []*check.Claim
	*document.Document

	repeats func(*study.Entry) bool
	limits  limits.Set
}

// HTML writes the page, unless it is over the limit on a page's size.
func (p *Page) HTML(frame html.Frame) ([]byte, error) {
	text, err := html.Write(p.Document, frame)
	if int64(len(text)) > p.limits.Of(limits.Page) {
		return nil, p.limits.Exceeded(limits.Page)
	}
	return text, err
}

// Inputs lists the absolute paths of the files that the study read or looked for.
func (s *Study) Inputs() []string {
	if s.folder == nil {
		return nil
	}
	return append(s.folder.Sought(), s.DataFiles()...)
}

// DataFiles lists those of the [Study.Inputs] that its results rest on, besides the spec.
func (s *Study) DataFiles() []string {
	if s.computation == nil {
		return nil
	}
	return s.data.Sought()
}

// IsComputed reports whether the study's values and verdicts are complete, whatever its text holds.
func (s *Study) IsComputed() bool { return s.computation != nil && s.isSound }

// Datasets names the study's public datasets, or else its other ones.
func (s *Study) Datasets(public bool) (names []string) {
	for _, entry := range s.spec.Entries {
		if entry.Data != nil && entry.Data.Public == public {
			names = append(names, entry.Name)
		}
	}
	return names
}

// RunAll runs studies in parallel. They are returned even if some fail.
func RunAll(ctx context.Context, targets []Target, options Options) ([]*Study, error) {
	studies, names := make([]*Study, len(targets)), lists.Map(targets, func(target Target) string { return target.Name })
	err := work.Each(len(targets), func(i int) error {
		target := targets[i]
		target.siteNames = names
		studies[i] = run(ctx, target, options)
		if options.Finished != nil {
			options.Finished()
		}
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	return studies, Errors(studies)
}

// Errors returns the errors of all studies, and any clash between their pages' names.
func Errors(studies []*Study) error {
	var errs diag.List
	taken := map[string]*Study{}
	for _, s := range studies {
		errs.Add(s.Err)
		at := diag.Position{File: s.Path}
		for _, page := range s.Pages {
			name := strings.ToLower(page.Name) // as some file systems compare them
			switch other := taken[name]; {
			case name == "index":
				errs.Add(at.Errorf("a study cannot be named index, which is the site's front page; rename its folder or file"))
			case other != nil:
				errs.Add(at.Errorf("this study and %s both have a page named %q; rename a folder or file", other.Path, page.Name))
			}
			taken[name] = s
		}
	}
	return errs.Err()
}

func run(ctx context.Context, target Target, options Options) *Study {
	s := &Study{Target: target}
	ctx = work.WithBudget(ctx, options.Limits.Of(limits.Work))
	var errs diag.List
	errs.Add(s.load(options))
	earlier := options.Earlier[s.Path]
	switch {
	case s.spec == nil:
	case errs == nil && earlier != nil && earlier.IsComputed() && earlier.restsOn == s.basis():
		s.computation, s.spec = earlier.computation, earlier.spec.WithTextOf(s.spec)
	default:
		errs.Add(s.compute(ctx, options, errs == nil))
	}
	for i := 0; s.computation != nil && i < len(s.pages); i++ {
		err := s.addPage(ctx, s.pages[i], options)
		errs.Add(err)
		if err != nil {
			break // the other pages would mostly repeat its errors
		}
	}
	if s.computation != nil {
		errs.Add(s.data.Err())
	}
	s.Err = nameWorkLimit(errs, options.Limits)
	return s
}

func (s *Study) load(options Options) (err error) {
	at := diag.Position{File: s.Path}
	if s.folder, err = source.Open(filepath.Dir(s.Path), options.Limits); err != nil {
		return at.Wrap(err)
	}
	read := s.folder.Read
	if s.named {
		read = s.folder.ReadNamed
	}
	file, err := read(filepath.Base(s.Path), limits.Spec)
	if err != nil {
		return at.Wrap(err)
	}
	var errs diag.List
	s.spec, err = study.Load(file, options.Limits)
	errs.Add(err)
	if s.spec == nil {
		return errs.Err()
	}
	s.report, err = s.folder.Read(cmp.Or(s.spec.Report.Value, "report.md"), limits.Spec)
	if s.spec.Report.Value != "" {
		errs.Add(s.spec.Report.Wrap(err))
	} else if !errors.Is(err, fs.ErrNotExist) {
		errs.Add(at.Wrap(err))
	}
	spec, _ := file.Text()       // which Load has read
	report, _ := s.report.Text() // any error is told when the page is made
	s.lines, s.names = strings.Split(spec, "\n"), map[string]bool{}
	actions := lists.Map([]string{report, s.spec.Title.Value, s.spec.Subtitle.Value, s.spec.Abstract.Value}, render.Words)
	for _, text := range slices.Concat(append(actions, s.spec.Scalars)...) {
		// A name stands alone, in back quotes, or bare in a formula or a path.
		for _, name := range append(strings.Split(text, "`"), strings.FieldsFunc(text, func(r rune) bool { return !result.IsNamePart(r) })...) {
			s.names[name] = true
		}
	}
	return errs.Err()
}

// mentions reports whether the spec or an action of the report may name a column or an output.
func (s *Study) mentions(name string) bool { return s.names[name] }

// basis sums up what a computation rests on, besides its data files.
func (s *Study) basis() string {
	basis := s.spec.Basis
	for _, m := range catalogue.All() {
		for _, output := range m.Outputs {
			if output.OnDemand && s.mentions(output.Name) {
				basis += " " + output.Name
			}
		}
	}
	return basis
}

// compute works out the values and verdicts of each page, up to the first that has an error.
func (s *Study) compute(ctx context.Context, options Options, isLoaded bool) error {
	data, err := source.Open(filepath.Dir(s.Path), options.Limits)
	if err != nil {
		return diag.Position{File: s.Path}.Wrap(err)
	}
	s.computation = &computation{data: data, digests: sync.OnceValue(data.Digests), restsOn: s.basis()}
	needs := engine.Options{Read: data.Read, ReadData: data.ReadData, Mentions: s.mentions}
	if options.Starting != nil {
		needs.Starting = func(name string) { options.Starting(s.Name, name) }
	}
	pages, err := engine.New(ctx, s.spec, options.Limits, needs).Pages()
	checker := check.New(ctx, options.Limits.Of(limits.Work))
	for i, name := range pageNames(s.Name, pages) {
		page := computedPage{Page: pages[i], name: name}
		page.compute(checker, diag.Position{File: s.Path}, options)
		s.pages = append(s.pages, page)
		if page.errs != nil {
			return nil // they are told with the page
		}
	}
	s.isSound = isLoaded && err == nil && data.Err() == nil
	return err
}

func (page *computedPage) compute(checker *check.Checker, spec diag.Position, options Options) {
	if options.Only != "" {
		value, err := namespace{page.Evaluator, options.Limits}.Calc(options.Only)
		page.values, page.isFinal = new(result.Result).Add(options.Only, value), true
		page.errs.Add(spec.Wrap(err))
		return
	}
	var err error
	page.values, err = page.All()
	page.errs.Add(err)
	page.isFinal = options.ComputeOnly || engine.IsFatal(err) || len(page.errs) > calc.MostErrors || page.Context.Err() != nil
	if !page.isFinal {
		page.claims, err = checker.Run(page.Evaluator)
		page.errs.Add(err)
		// If a claim's source is mistyped or lost, the report's mention of it would be a false error.
		page.isFinal = slices.ContainsFunc(page.Spec.Claims, func(c *study.Claim) bool { return c.Err != nil && c.Source == "" })
	}
}

// addPage composes the text of a page.
func (s *Study) addPage(ctx context.Context, computed computedPage, options Options) error {
	page := &Page{Name: computed.name, Each: computed.Value, Values: computed.values, Claims: computed.claims, repeats: computed.Repeats, limits: options.Limits}
	s.Pages = append(s.Pages, page)
	errs := slices.Clone(computed.errs)
	if !computed.isFinal {
		computed.Context = ctx // the budget of an earlier run may be spent
		gate := newPublisher(computed.Evaluator, page)
		material, err := s.document(ctx, gate, options)
		errs.Add(err)
		page.Document, err = render.Compose(ctx, material, render.Options{MaxBytes: options.Limits.Of(limits.Page)})
		errs.Add(withoutRepeats(err, errs))
		if errs == nil {
			gate.publish()
		}
	}
	if len(s.Pages) > 1 {
		for i, err := range errs {
			errs[i] = fmt.Errorf("%w (for %s = %s)", err, s.spec.Each.Name, computed.Value.Quoted())
		}
	}
	return errs.Err()
}

// withoutRepeats drops the errors that only pass on one that is told already.
func withoutRepeats(err error, told diag.List) error {
	var errs diag.List
	errs.Add(err)
	return slices.DeleteFunc(errs, func(err error) bool {
		return slices.ContainsFunc(told, func(other error) bool { return errors.Is(err, other) })
	}).Err()
}

// pageNames gives each repetition a file name made from its value.
func pageNames(name string, pages []engine.Page) []string {
	const longest = 60
	names := make([]string, len(pages))
	taken := map[string]bool{}
	for i, page := range pages {
		names[i] = name
		if page.Value.Kind() == result.KindUndefined {
			continue
		}
		words := strings.FieldsFunc(strings.ToLower(page.Value.String()), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		slug := []rune(strings.Join(words, "-"))
		stem := name + "-" + string(slug[:min(len(slug), longest)])
		names[i] = stem
		for n := 2; taken[names[i]] || len(slug) == 0 && n == 2; n++ {
			names[i] = fmt.Sprintf("%s-%d", strings.TrimSuffix(stem, "-"), n)
		}
		taken[names[i]] = true
	}
	return names
}

// nameWorkLimit words the first error of an exhausted budget as a limit, and
// drops the others, which only follow from it.
func nameWorkLimit(errs diag.List, bounds limits.Set) error {
	var kept diag.List
	exhausted := false
	for _, err := range errs {
		switch {
		case !errors.Is(err, work.ErrExhausted):
			kept = append(kept, err)
		case !exhausted:
			exhausted, kept = true, append(kept, diag.PositionOf(err).Wrap(bounds.Exceeded(limits.Work)))
		}
	}
	return kept.Err()
}
