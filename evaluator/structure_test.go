package evaluator_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// flow lists the packages under internal in the order that data passes them. Each may import only those before it.
var flow = strings.Fields(`secret parallel spool rewrite workspace manifest target config render remote discover cluster request
	schema index snapshot apply admission visit plan engine judge pipeline filter summary matrix export session edit fix`)

func eachSource(t *testing.T, check func(path, owner string, file *ast.File)) {
	t.Helper()
	err := filepath.WalkDir(".", func(path string, _ fs.DirEntry, err error) error {
		if path = filepath.ToSlash(path); err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		if owner, _, _ := strings.Cut(strings.TrimPrefix(path, "internal/"), "/"); err == nil {
			check(path, owner, file)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestNoImportPointsAgainstTheFlow(t *testing.T) {
	eachSource(t, func(path, owner string, file *ast.File) {
		if !strings.HasPrefix(path, "internal/") {
			return
		}
		if !slices.Contains(flow, owner) {
			t.Errorf("give %s its place in the flow", owner)
		}
		for _, spec := range file.Imports {
			_, inner, isOwn := strings.Cut(strings.Trim(spec.Path.Value, `"`), "crdpolicy/evaluator/internal/")
			if imported, _, _ := strings.Cut(inner, "/"); isOwn && slices.Index(flow, imported) > slices.Index(flow, owner) {
				t.Errorf("%s imports %s", path, imported)
			}
		}
	})
}

func TestOnlyTheWorkspaceReadsInputsFromTheDisk(t *testing.T) {
	readers := strings.Fields(`os.Open os.OpenFile os.OpenRoot os.ReadFile os.ReadDir os.Stat os.Lstat os.Readlink os.DirFS filepath.Walk
		filepath.WalkDir filepath.Glob filepath.EvalSymlinks filesys.MakeFsOnDisk loader.Load loader.LoadDir loader.LoadFile exec.Command exec.CommandContext`)
	eachSource(t, func(path, owner string, file *ast.File) {
		// These fill the cache, write mended files, and start this program again.
		if owner == "workspace" || owner == "remote" || owner == "rewrite" || path == "internal/render/worker/pool.go" {
			return
		}
		ast.Inspect(file, func(node ast.Node) bool {
			if selector, isSelector := node.(*ast.SelectorExpr); isSelector {
				if from, isName := selector.X.(*ast.Ident); isName && slices.Contains(readers, from.Name+"."+selector.Sel.Name) {
					t.Errorf("%s calls %s.%s", path, from.Name, selector.Sel.Name)
				}
			}
			return true
		})
	})
}
