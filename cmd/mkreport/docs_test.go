package main

import (
	"bytes"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

// repository is the root of the source tree, from the folder that tests start in.
var repository = filepath.Join("..", "..")

// walkMarkdown visits each node of a Markdown file.
func walkMarkdown(t *testing.T, path string, visit func(node ast.Node, source []byte)) {
	t.Helper()
	source, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	source = bytes.ReplaceAll(source, []byte("\r\n"), []byte("\n"))
	root := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) { // fails only if this function does
		if entering {
			visit(node, source)
		}
		return ast.WalkContinue, nil
	})
}

func TestLinksResolve(t *testing.T) {
	pages := []string{filepath.Join(repository, "README.md")}
	err := filepath.WalkDir(filepath.Join(repository, "docs"), func(path string, _ fs.DirEntry, err error) error {
		if filepath.Ext(path) == ".md" {
			pages = append(pages, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, page := range pages {
		t.Run(filepath.Base(page), func(t *testing.T) {
			walkMarkdown(t, page, func(node ast.Node, _ []byte) {
				switch node := node.(type) {
				case *ast.Link:
					checkLink(t, page, string(node.Destination))
				case *ast.Image:
					checkLink(t, page, string(node.Destination))
				}
			})
		})
	}
}

func checkLink(t *testing.T, page, destination string) {
	t.Helper()
	link, err := url.Parse(destination)
	if err != nil {
		t.Error(err)
		return
	}
	if link.IsAbs() {
		return
	}
	target := page
	if link.Path != "" {
		target = filepath.Join(filepath.Dir(page), filepath.FromSlash(link.Path))
	}
	if _, err := os.Stat(target); err != nil {
		t.Errorf("the link to %s finds no file", destination)
	} else if link.Fragment != "" && !anchors(t, target)[link.Fragment] {
		t.Errorf("the link to %s finds no heading", destination)
	}
}

var notInAnchor = regexp.MustCompile(`[^\pL\pM\p{Nd}_ -]`)

// anchors returns the names that GitHub gives to a page's headings.
func anchors(t *testing.T, page string) map[string]bool {
	t.Helper()
	found := map[string]bool{}
	walkMarkdown(t, page, func(node ast.Node, source []byte) {
		if node.Kind() != ast.KindHeading {
			return
		}
		title := strings.ToLower(string(node.Lines().Value(source)))
		base := strings.ReplaceAll(notInAnchor.ReplaceAllString(title, ""), " ", "-")
		name := base
		for i := 1; found[name]; i++ {
			name = base + "-" + strconv.Itoa(i)
		}
		found[name] = true
	})
	return found
}

func TestReportsBuildAndCheck(t *testing.T) {
	reports, site := filepath.Join(repository, "reports"), t.TempDir()
	for _, args := range [][]string{{"build", reports, "-o", site}, {"check", reports}} {
		var stdout, stderr bytes.Buffer
		if status := run(t.Context(), args, &stdout, &stderr); status != statusOK {
			t.Fatalf("%s exits %d:\n%s%s", args[0], status, &stdout, &stderr)
		}
	}
	entries, err := os.ReadDir(reports)
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		if _, err := os.Stat(filepath.Join(site, entry.Name()+".html")); entry.IsDir() && err != nil {
			t.Errorf("reports/%s has no page: %v", entry.Name(), err)
		}
	}
}
