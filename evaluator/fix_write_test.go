package evaluator_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/crdpolicy/crdpolicy/evaluator"
)

const (
	oldDaemons = `apiVersion: extensions/v1beta1 # für später
kind: DaemonSet
metadata: {name: a, labels: {app: a}}
spec:
  selector: {matchLabels: {app: a}}
  template: {metadata: {labels: {app: a}}, spec: {containers: [{name: a, image: a}]}}
`
	newDaemons = `apiVersion: apps/v1 # für später
kind: DaemonSet
metadata: {name: a, labels: {app: a}}
spec:
  selector: {matchLabels: {app: a}}
  template: {metadata: {labels: {app: a}}, spec: {containers: [{name: a, image: a}]}}
  updateStrategy:
    type: OnDelete
`
)

func fixOptions(paths ...string) evaluator.Options {
	return evaluator.Options{Targets: []string{"1.34"}, Paths: paths}
}

func TestFixKeepsEncodingAndLineEnds(t *testing.T) {
	t.Parallel()
	utf16 := func(order unicode.Endianness) func(string) string {
		return func(text string) string {
			encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
			return encoded
		}
	}
	forms := map[string]func(string) string{
		"crlf":     strings.NewReplacer("\n", "\r\n").Replace,
		"latin-1":  strings.NewReplacer("ü", "\xfc", "ä", "\xe4").Replace,
		"bom":      func(text string) string { return "\ufeff" + text },
		"unended":  strings.TrimSpace,
		"markers":  func(text string) string { return "%YAML 1.1\n--- # one\n" + text + "...\n---\n" + text },
		"utf-16le": utf16(unicode.LittleEndian),
		"utf-16be": utf16(unicode.BigEndian),
	}
	root := t.TempDir()
	for name, form := range forms {
		storeBytes(t, filepath.Join(root, name+".yaml"), []byte(form(oldDaemons)))
	}
	fixAndWrite(t, fixOptions(root))
	for name, form := range forms {
		if got := string(storedBytes(t, filepath.Join(root, name+".yaml"))); got != form(newDaemons) {
			t.Errorf("%s: got %q, want %q", name, got, form(newDaemons))
		}
	}
}

func TestFixReplacesTheFileAndKeepsItsModeAndLinks(t *testing.T) {
	t.Parallel()
	root := t.TempDir()
	file, link := filepath.Join(root, "daemons.yaml"), filepath.Join(root, "link.yaml")
	storeBytes(t, file, []byte(oldDaemons))
	if err := os.Chmod(file, 0o667); err != nil { //nolint:gosec // No umask would leave this mode.
		t.Fatal(err)
	}
	if err := os.Symlink("daemons.yaml", link); err != nil {
		t.Fatal(err)
	}
	before, _ := os.Stat(file)

	fixAndWrite(t, fixOptions(link))
	after, _ := os.Stat(file)
	if got := string(storedBytes(t, file)); got != newDaemons || after.Mode() != before.Mode() {
		t.Errorf("got mode %v and\n%s", after.Mode(), got)
	}
	if os.SameFile(before, after) {
		t.Error("the file was overwritten in place, where a reader could see half of it")
	}
	if _, err := os.Readlink(link); err != nil {
		t.Error(err)
	}
	if entries, _ := os.ReadDir(root); len(entries) != 2 {
		t.Errorf("the folder holds %v", entries)
	}
}

func TestFixWritesNothingIfAFileHasChanged(t *testing.T) {
	t.Parallel()
	root := t.TempDir()
	first, second := filepath.Join(root, "a.yaml"), filepath.Join(root, "b.yaml")
	storeBytes(t, first, []byte(oldDaemons))
	storeBytes(t, second, []byte(oldDaemons))
	fixes, err := evaluator.Fix(t.Context(), fixOptions(root))
	if err != nil {
		t.Fatal(err)
	}

	const edited = oldDaemons + "# a later thought\n"
	storeBytes(t, second, []byte(edited))
	if err := fixes.Write(); err == nil || !strings.Contains(err.Error(), "b.yaml has changed") {
		t.Errorf("got %v", err)
	}
	if string(storedBytes(t, first)) != oldDaemons || string(storedBytes(t, second)) != edited {
		t.Error("a file was written")
	}
}
