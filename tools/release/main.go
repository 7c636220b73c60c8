// Release builds mkreport's archives and their checksums. Run it in the
// repository:
//
//	go run ./tools/release -version 1.2.0
//
// The same source, version and Go toolchain give the same bytes.
package main

import (
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var platforms = []string{"darwin/amd64", "darwin/arm64", "linux/amd64", "linux/arm64", "windows/amd64", "windows/arm64"}

func main() {
	version := flag.String("version", "dev", "the `version` to stamp, such as 1.2.0")
	platform := flag.String("platform", "", "build only this `OS/ARCH`, such as linux/amd64")
	out := flag.String("o", "dist", "the output `folder`")
	flag.Parse()
	if flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	if err := release(*version, *platform, *out, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

// release writes the archive of one platform, or with none of all, and names
// each file on log.
func release(version, only, out string, log io.Writer) error {
	if !regexp.MustCompile(`^[0-9A-Za-z][0-9A-Za-z.+-]*$`).MatchString(version) {
		return fmt.Errorf("the version %q cannot be part of a file name; write it as in 1.2.0 or 1.2.0-rc.1", version)
	}
	chosen := platforms
	if only != "" {
		if !slices.Contains(platforms, only) {
			return fmt.Errorf("unknown platform %q; choose one of %s", only, strings.Join(platforms, ", "))
		}
		chosen = []string{only}
	}
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	write := func(name string, content []byte) error {
		fmt.Fprintln(log, filepath.Join(out, name))
		return os.WriteFile(filepath.Join(out, name), content, 0o644)
	}
	var sums []byte
	for _, platform := range chosen {
		name, archive, err := build(version, platform)
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		if err := write(name, archive); err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(archive), name)
	}
	return write("SHA256SUMS", sums)
}

// build returns the name and content of one platform's archive.
func build(version, platform string) (string, []byte, error) {
	system, arch, _ := strings.Cut(platform, "/")
	program, suffix, pack := "mkreport", ".tar.gz", packTar
	if system == "windows" {
		program, suffix, pack = "mkreport.exe", ".zip", packZip
	}
	binary, err := compile(version, system, arch)
	if err != nil {
		return "", nil, err
	}
	root, err := goCommand(nil, "list", "-m", "-f", "{{.Dir}}")
	if err != nil {
		return "", nil, err
	}
	licences, err := notices(root, binary)
	if err != nil {
		return "", nil, err
	}
	folder := fmt.Sprintf("mkreport-%s-%s-%s", version, system, arch)
	files := []file{{folder + "/" + program, 0o755, binary}, {folder + "/NOTICES", 0o644, licences}}
	manual, _ := fs.Glob(os.DirFS(root), "docs/*.*") // only a bad pattern fails
	methods, _ := fs.Glob(os.DirFS(root), "docs/methods/*")
	for _, name := range slices.Concat([]string{"LICENSE", "README.md"}, manual, methods) {
		content, err := os.ReadFile(filepath.Join(root, filepath.FromSlash(name)))
		if err != nil {
			return "", nil, err
		}
		files = append(files, file{folder + "/" + name, 0o644, content})
	}
	archive, err := pack(files)
	return folder + suffix, archive, err
}

// compile returns a static binary that holds nothing of the machine that made it.
func compile(version, system, arch string) ([]byte, error) {
	scratch, err := os.MkdirTemp("", "mkreport-release")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	binary := filepath.Join(scratch, "mkreport")
	env := []string{"CGO_ENABLED=0", "GOOS=" + system, "GOARCH=" + arch, "GOAMD64=v1", "GOARM64=v8.0"}
	_, err = goCommand(env, "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w -X main.version="+version, "-o", binary, "mkreport/cmd/mkreport")
	if err != nil {
		return nil, err
	}
	return os.ReadFile(binary)
}

// goCommand runs the go command with env added, and returns what it prints.
func goCommand(env []string, args ...string) (string, error) {
	command := exec.Command("go", args...)
	command.Env = append(os.Environ(), env...)
	output, err := command.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("go %s: %w\n%s", args[0], err, exit.Stderr)
	}
	return strings.TrimSpace(string(output)), err
}
