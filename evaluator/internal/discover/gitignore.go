package discover

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/workspace"
)

// ignoreRules holds the patterns of git that are in force in one folder.
type ignoreRules struct {
	patterns []gitignore.Pattern
	// folder leads from the top of the repository, or of the walk, to that folder.
	folder []string
}

// inheritedRules gives the rules that reach a folder from above. Whoever names an ignored folder wants it read,
// so that one inherits nothing.
func inheritedRules(files *workspace.Workspace, dir string) ignoreRules {
	above := files.Repository(dir)
	if above == "" || files.IsRevision() {
		return ignoreRules{}
	}
	rules := ignoreRules{}.with(files, filepath.Join(above, ".git", "info", "exclude"))
	for name := range strings.FieldsFuncSeq(dir[len(above):], func(r rune) bool { return r == filepath.Separator }) {
		rules = rules.with(files, filepath.Join(above, ".gitignore"))
		if rules.ignores(name, true) {
			return ignoreRules{}
		}
		rules, above = rules.below(name), filepath.Join(above, name)
	}
	return rules
}

// with adds the patterns of a file. Like git, it does without one that it cannot read.
func (r ignoreRules) with(files *workspace.Workspace, file string) ignoreRules {
	if info, err := files.Lstat(file); err != nil || !info.Mode().IsRegular() {
		return r
	}
	content, _ := files.ReadFile(file, manifest.MaxObjectSize)
	r.patterns = slices.Clip(r.patterns)
	for line := range strings.Lines(strings.TrimPrefix(string(content), "\ufeff")) {
		if line = strings.TrimRight(line, "\r\n"); strings.TrimSpace(line) != "" && line[0] != '#' {
			r.patterns = append(r.patterns, gitignore.ParsePattern(line, r.folder))
		}
	}
	return r
}

func (r ignoreRules) below(name string) ignoreRules {
	r.folder = append(slices.Clip(r.folder), name)
	return r
}

func (r ignoreRules) ignores(name string, isDir bool) bool {
	return len(r.patterns) > 0 && gitignore.NewMatcher(r.patterns).Match(r.below(name).folder, isDir)
}
