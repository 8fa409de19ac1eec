//go:build unix

package rewrite_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/rewrite"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func change(t *testing.T, folder, name string) rewrite.File {
	t.Helper()
	file := rewrite.File{Name: name, Path: filepath.Join(folder, name), Old: []byte("the old text"), New: []byte("the new")}
	must(t, os.WriteFile(file.Path, file.Old, 0o600))
	return file
}

func contents(t *testing.T, folder string) string {
	t.Helper()
	entries, err := os.ReadDir(folder)
	must(t, err)
	var all []string
	for _, entry := range entries {
		text, err := os.ReadFile(filepath.Join(folder, entry.Name()))
		must(t, err)
		all = append(all, entry.Name()+": "+string(text))
	}
	return strings.Join(all, ", ")
}

func TestAFileStaysItsOwners(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root can give a file away")
	}
	file := change(t, t.TempDir(), "a")
	must(t, os.Chown(file.Path, 1234, 4321))
	must(t, rewrite.All([]rewrite.File{file}))
	info, err := os.Stat(file.Path)
	must(t, err)
	if stat := info.Sys().(*syscall.Stat_t); stat.Uid != 1234 || stat.Gid != 4321 {
		t.Errorf("it belongs to %d:%d", stat.Uid, stat.Gid)
	}
}

func TestHardLinksStayOneFile(t *testing.T) {
	folder := t.TempDir()
	file := change(t, folder, "a")
	twin := rewrite.File{Name: "b", Path: filepath.Join(folder, "b"), Old: file.Old, New: []byte("another")}
	must(t, os.Link(file.Path, twin.Path))
	if err := rewrite.All([]rewrite.File{file, twin}); err == nil || !strings.Contains(err.Error(), "a and b are one file") {
		t.Errorf("got %v", err)
	}
	must(t, rewrite.All([]rewrite.File{file}))
	if got := contents(t, folder); got != "a: the new, b: the new" {
		t.Error(got)
	}
}

func TestAReadOnlyFileStopsAll(t *testing.T) {
	folder := t.TempDir()
	files := []rewrite.File{change(t, folder, "a"), change(t, folder, "b")}
	must(t, os.Chmod(files[1].Path, 0o400))
	if err := rewrite.All(files); err == nil || err.Error() != "b is read-only, so nothing is written" {
		t.Errorf("got %v", err)
	}
	if got := contents(t, folder); got != "a: the old text, b: the old text" {
		t.Error(got)
	}
}
