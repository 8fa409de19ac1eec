package discover

import (
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/workspace"
)

// fixtures is a test in a folder. Its files look like manifests, and are partial objects or faulty on purpose.
type fixtures struct {
	tool  string
	holds func(fs.DirEntry) bool
}

var kuttlStep = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\d+-(assert|errors)\b.*\.ya?ml$`) })

// testIn knows a test by its tool's own marker file.
func testIn(files *workspace.Workspace, dir place, entries []fs.DirEntry) fixtures {
	isFile := func(entry fs.DirEntry) bool { return !entry.IsDir() }
	for _, entry := range entries {
		name := entry.Name()
		switch stem := strings.TrimSuffix(name, filepath.Ext(name)); {
		case entry.IsDir() || !render.HasManifestExtension(name):
		case stem == "chainsaw-test" && files.Repository(dir.real) == dir.real:
			return fixtures{"Chainsaw", namedIn(files, filepath.Join(dir.path, name), "")}
		case stem == "chainsaw-test":
			return fixtures{"Chainsaw", func(fs.DirEntry) bool { return true }}
		case stem == "kyverno-test":
			return fixtures{"Kyverno", namedIn(files, filepath.Join(dir.path, name), "policies")}
		case name[0] >= '0' && name[0] <= '9' && kuttlStep().MatchString(name):
			return fixtures{"KUTTL", isFile}
		case strings.HasSuffix(stem, "_test") && files.Exists(filepath.Join(dir.real, "..", chartFile)):
			return fixtures{"helm-unittest", func(fs.DirEntry) bool { return true }}
		}
	}
	return fixtures{holds: func(fs.DirEntry) bool { return false }}
}

// namedIn knows the marker, and the files and folders that it names under any key but one.
func namedIn(files *workspace.Workspace, marker, except string) func(fs.DirEntry) bool {
	named := map[string]bool{filepath.Base(marker): true}
	content, _ := render.ReadFile(files, marker) // One that cannot be read names nothing.
	for _, d := range manifest.Parse(marker, 1, content) {
		if d.Object == nil {
			continue
		}
		d.Object.Foreach(func(key, value *ast.Term) {
			ast.WalkTerms(value, func(term *ast.Term) bool {
				if text, isText := term.Value.(ast.String); isText && render.HasManifestExtension(string(text)) && key.Value != ast.Value(ast.String(except)) {
					first, _, _ := strings.Cut(path.Clean(string(text)), "/")
					named[first] = true
				}
				return false
			})
		})
	}
	return func(entry fs.DirEntry) bool { return named[entry.Name()] }
}
