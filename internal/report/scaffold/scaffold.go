// Package scaffold starts a study, fitted to a data file if there is one.
package scaffold

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"text/template"

	"gopkg.in/yaml.v3"

	"mkreport/internal/base/diag"
	"mkreport/internal/base/english"
	"mkreport/internal/base/limits"
	"mkreport/internal/files/dataset"
	"mkreport/internal/files/source"
	"mkreport/internal/judge/findings"
	"mkreport/internal/report/pipeline"
	"mkreport/internal/report/study"
	"mkreport/stats/result"
)

const schemaFile = "study.schema.json"

//go:embed *.yaml.tmpl
var templates embed.FS

// Write creates the study's files in dir, and returns their paths. It writes
// nothing if it would have to replace a file.
func Write(ctx context.Context, dir, from string, options dataset.Options) (written []string, err error) {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	p := plan{Title: titleOf(filepath.Base(absolute)), Schema: schemaFile, Options: options}
	files := []source.File{{Name: pipeline.SpecFile}, {Name: schemaFile, Bytes: study.Schema()}}
	name := "example.yaml.tmpl"
	if from != "" {
		data, err := p.fit(ctx, absolute, from)
		if err != nil {
			return nil, err
		}
		name, files = "data.yaml.tmpl", append(files, data)
	}
	var spec bytes.Buffer
	funcs := template.FuncMap{"yaml": quote, "formula": result.QuoteName, "comment": findings.Harmless}
	t := template.Must(template.New(name).Delims("«", "»").Funcs(funcs).ParseFS(templates, name))
	if err := t.Execute(&spec, &p); err != nil {
		return nil, err
	}
	files[0].Bytes = spec.Bytes()
	return create(dir, files)
}

// quote spells a name from the data for any place in YAML.
func quote(text string) (string, error) {
	list, err := yaml.Marshal(&yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle, Content: []*yaml.Node{{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}}})
	return strings.TrimSuffix(strings.TrimPrefix(string(list), "["), "]\n"), err
}

func titleOf(name string) string {
	return english.Capitalised(strings.NewReplacer("-", " ", "_", " ", "{", "(", "}", ")").Replace(name))
}

// fit reads the data, plans analyses for them, and returns the file as the study will have it.
func (p *plan) fit(ctx context.Context, dir, from string) (source.File, error) {
	file, err := readData(from, p.Options.Limits)
	if err != nil {
		return file, diag.Position{File: from}.Wrap(err)
	}
	table, err := dataset.Read(ctx, dataset.Source{Name: from, Bytes: file.Bytes}, p.Options)
	if err != nil {
		return file, fmt.Errorf("%w (for init, any key that this names is a flag: see `mkreport init --help`)", diag.Position{File: from}.Wrap(err))
	}
	p.choose(table)
	// A file that is in the study's folder already stays where it is.
	file.Name = strings.TrimLeft(filepath.Base(from), ".")
	info, _ := os.Lstat(from) // a link may lead where the study cannot follow
	if absolute, err := filepath.Abs(from); err == nil && info != nil && info.Mode().IsRegular() {
		if relative, err := filepath.Rel(dir, absolute); err == nil && !strings.Contains("/"+filepath.ToSlash(relative), "/.") {
			file.Name = relative
		}
	}
	p.File = filepath.ToSlash(file.Name)
	return file, nil
}

// readData reads a file that the user named, wherever a link leads.
func readData(from string, bounds limits.Set) (source.File, error) {
	target, err := filepath.EvalSymlinks(from)
	if err != nil {
		return source.File{}, cmp.Or(errors.Unwrap(err), err)
	}
	folder, err := source.Open(filepath.Dir(target), bounds)
	if err != nil {
		return source.File{}, err
	}
	return folder.ReadNamed(filepath.Base(target), limits.Data)
}

// isCopy reports whether the file is there already, as it would be written.
func isCopy(file source.File, info fs.FileInfo) bool {
	if !info.Mode().IsRegular() || info.Size() != int64(len(file.Bytes)) {
		return false
	}
	existing, err := os.ReadFile(file.Name)
	return err == nil && bytes.Equal(existing, file.Bytes)
}

func create(dir string, files []source.File) (written []string, err error) {
	var absent []source.File
	for i, file := range files {
		file.Name = filepath.Join(dir, file.Name)
		info, err := os.Lstat(file.Name)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			absent = append(absent, file)
		case err != nil:
			return nil, err
		case i == 0 || !isCopy(file, info):
			return nil, fmt.Errorf("%s exists, and init replaces nothing; choose another folder", file.Name)
		}
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	for _, file := range absent {
		out, err := os.OpenFile(file.Name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if err == nil {
			written = append(written, file.Name)
			_, err = out.Write(file.Bytes)
			err = errors.Join(err, out.Close())
		}
		if err != nil {
			for _, path := range written {
				_ = os.Remove(path) // so that the command can be run again
			}
			return nil, err
		}
	}
	return written, nil
}
