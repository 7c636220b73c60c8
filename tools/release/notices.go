package main

import (
	"bytes"
	"debug/buildinfo"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
)

const preamble = `mkreport is under the MIT licence: see LICENSE. The program also holds the
works below, each under the terms that follow its name.

Portions of this software are copyright © The FreeType Project
(www.freetype.org), and are used under the FreeType License.
`

// licenceFiles are the patterns of the files that state a module's terms.
var licenceFiles = []string{"LICEN[CS]E*", "COPYING*", "NOTICE*", "PATENTS*", "THIRD_PARTY_LICENSES/*"}

// furtherFiles lists terms that a module keeps under other names.
var furtherFiles = map[string][]string{
	"github.com/golang/freetype": {"licenses/ftl.txt"},
	"golang.org/x/image":         {"font/gofont/ttfs/README"}, // the Go fonts, which gonum/plot links
}

// work is something in the binary that has terms of its own.
type work struct {
	name    string
	folder  fs.FS
	further []string // files besides those that match licenceFiles
}

// notices returns the terms of all that a binary holds: Go, the modules that
// its build information lists, and the math font.
func notices(root string, binary []byte) ([]byte, error) {
	info, err := buildinfo.Read(bytes.NewReader(binary))
	if err != nil {
		return nil, err
	}
	goRoot, err := goCommand(nil, "env", "GOROOT")
	if err != nil {
		return nil, err
	}
	works := []work{
		{"STIX Two Math", os.DirFS(root + "/templates/font"), []string{"OFL.txt"}},
		{"Go " + info.GoVersion, os.DirFS(goRoot), nil},
	}
	list := []string{"list", "-m", "-f", "{{.Dir}}"}
	for _, module := range info.Deps {
		list = append(list, module.Path)
	}
	listed, err := goCommand(nil, list...)
	if err != nil {
		return nil, err
	}
	folders := strings.Split(listed, "\n")
	if len(folders) != len(info.Deps) {
		return nil, fmt.Errorf("the module cache has %d of the %d linked modules; run `go mod download`", len(folders), len(info.Deps))
	}
	for i, module := range info.Deps {
		works = append(works, work{module.Path + " " + module.Version, os.DirFS(folders[i]), furtherFiles[module.Path]})
	}
	text := []byte(preamble)
	for _, w := range works {
		terms, err := w.terms()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", w.name, err)
		}
		text = append(text, terms...)
	}
	return bytes.ToValidUTF8(text, []byte("\uFFFD")), nil // FreeType's licence has a Latin-1 copyright sign
}

// terms returns each of the work's licence files under a heading.
func (w work) terms() ([]byte, error) {
	var names []string
	for _, pattern := range licenceFiles {
		matches, err := fs.Glob(w.folder, pattern)
		if err != nil {
			return nil, err
		}
		names = append(names, matches...)
	}
	var text []byte
	rule := strings.Repeat("=", 78)
	for _, name := range slices.Concat(names, w.further) {
		content, err := fs.ReadFile(w.folder, name)
		if err != nil {
			return nil, err
		}
		text = fmt.Appendf(text, "\n%s\n%s: %s\n%s\n\n%s\n", rule, w.name, name, rule, bytes.Trim(content, "\r\n"))
	}
	if text == nil {
		return nil, fmt.Errorf("no file is named like %s; add the one that holds its licence to furtherFiles", strings.Join(licenceFiles, ", "))
	}
	return text, nil
}
