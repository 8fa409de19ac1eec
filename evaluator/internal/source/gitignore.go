package source

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
)

// ignoreRules holds the patterns of git that are in force in one folder.
type ignoreRules struct {
	patterns []gitignore.Pattern
	// folder leads from the top of the repository, or of the walk, to that folder.
	folder []string
}

// repositoryRoot gives the top of the git work tree around an absolute folder, or "".
func repositoryRoot(dir string) string {
	for {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return ""
		}
		dir = parent
	}
}

// inheritedRules gives the rules that reach a folder from above. Whoever names an ignored folder wants it read,
// so that one inherits nothing.
func inheritedRules(dir string) ignoreRules {
	above := repositoryRoot(dir)
	if above == "" {
		return ignoreRules{}
	}
	rules := ignoreRules{}.with(filepath.Join(above, ".git", "info", "exclude"))
	for name := range strings.FieldsFuncSeq(dir[len(above):], func(r rune) bool { return r == filepath.Separator }) {
		rules = rules.with(filepath.Join(above, ".gitignore"))
		if rules.ignores(name, true) {
			return ignoreRules{}
		}
		rules, above = rules.below(name), filepath.Join(above, name)
	}
	return rules
}

// with adds the patterns of a file. Like git, it does without one that it cannot read.
func (r ignoreRules) with(file string) ignoreRules {
	if info, err := os.Lstat(file); err != nil || !info.Mode().IsRegular() {
		return r
	}
	content, _ := os.ReadFile(file)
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

// ignoresPath asks rules that were read in the folder top about a path below it.
func (r ignoreRules) ignoresPath(top, path string, isDir bool) bool {
	relative, err := filepath.Rel(top, path)
	return err == nil && gitignore.NewMatcher(r.patterns).Match(strings.Split(relative, string(filepath.Separator)), isDir)
}
