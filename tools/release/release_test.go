package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io"
	"io/fs"
	"os"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"
)

var packed = []file{{"a/mkreport", 0o755, []byte("\x7fELF")}, {"a/LICENSE", 0o644, []byte("terms\n")}}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestArchivesKeepNamesModesAndContentButNoTime(t *testing.T) {
	var fromTar, fromZip []file
	add := func(to *[]file, name string, info fs.FileInfo, content io.Reader) {
		*to = append(*to, file{name, info.Mode(), must(io.ReadAll(content))})
		if !info.ModTime().Equal(fileTime) {
			t.Errorf("%s is dated %v", name, info.ModTime())
		}
	}
	tarball := tar.NewReader(must(gzip.NewReader(bytes.NewReader(must(packTar(packed))))))
	for header, err := tarball.Next(); err == nil; header, err = tarball.Next() {
		add(&fromTar, header.Name, header.FileInfo(), tarball)
	}
	zipped := must(packZip(packed))
	for _, entry := range must(zip.NewReader(bytes.NewReader(zipped), int64(len(zipped)))).File {
		add(&fromZip, entry.Name, entry.FileInfo(), must(entry.Open()))
	}
	if !reflect.DeepEqual(fromTar, packed) || !reflect.DeepEqual(fromZip, packed) {
		t.Errorf("unpacked %v and %v, want %v", fromTar, fromZip, packed)
	}
}

func TestTerms(t *testing.T) {
	folder := fstest.MapFS{
		"LICENSE.md":                  {Data: []byte("main terms")},
		"THIRD_PARTY_LICENSES/Cephes": {Data: []byte("borrowed terms")},
		"fonts/README":                {Data: []byte("font terms")},
		"main.go":                     {Data: []byte("package main")},
	}
	got := string(must(work{"m v1", folder, []string{"fonts/README"}}.terms()))
	for _, want := range []string{"m v1: LICENSE.md", "main terms", "borrowed terms", "font terms"} {
		if !strings.Contains(got, want) {
			t.Errorf("the terms lack %q:\n%s", want, got)
		}
	}
	if strings.Contains(got, "package main") {
		t.Errorf("the terms hold source code:\n%s", got)
	}
	if _, err := (work{name: "m v1", folder: fstest.MapFS{}}).terms(); err == nil {
		t.Error("a module with no licence was accepted")
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct{ version, platform, want string }{
		{"../1", "", "file name"},
		{"1 -X", "", "file name"},
		{"1.0.0", "linux", "choose one of darwin/amd64"},
	} {
		out := t.TempDir()
		if err := release(c.version, c.platform, out, io.Discard); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("release(%q, %q) = %v, want an error with %q", c.version, c.platform, err, c.want)
		}
		if len(must(os.ReadDir(out))) > 0 {
			t.Errorf("release(%q, %q) wrote files", c.version, c.platform)
		}
	}
}
