package config

import (
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/workspace"
)

// root is the folder of a stored file. Paths in the file start from there, wherever the run does.
type root struct {
	dir, real, working string
}

func newRoot(dir string) root {
	r := root{real: workspace.Disk().RealPath(dir), working: workspace.Disk().RealPath(".")}
	r.dir = r.absolute(dir)
	return r
}

func (r root) absolute(file string) string {
	if filepath.IsAbs(file) {
		return filepath.Clean(file)
	}
	return filepath.Join(r.working, file)
}

// relative gives a path of the run from the root, with slashes. Standard input and a live object keep their names.
func (r root) relative(file string) string {
	if file == "" || file == "-" {
		return file
	}
	relative, err := filepath.Rel(r.dir, r.absolute(file))
	if err != nil || !filepath.IsLocal(relative) {
		// The two may reach one folder by different links.
		if relative, err = filepath.Rel(r.real, workspace.Disk().RealPath(file)); err != nil {
			relative = r.absolute(file)
		}
	}
	return filepath.ToSlash(relative)
}

// matches reports whether a pattern names the file or one of the folders that it is in.
func (r root) matches(patterns []string, file string) bool {
	if len(patterns) == 0 || file == "" {
		return false
	}
	relative := r.relative(file)
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		pattern = cleanPattern(pattern)
		return pattern == "." || doublestar.MatchUnvalidated(pattern, relative) || doublestar.MatchUnvalidated(pattern+"/**", relative)
	})
}

// covers reports whether a run on the paths reads what is at a path from the root.
func (r root) covers(paths []string, relative string) bool {
	return slices.ContainsFunc(paths, func(given string) bool {
		if relative == "-" || given == "-" {
			return relative == given
		}
		return within(r.relative(given), relative)
	})
}

func within(dir, file string) bool {
	rest, err := filepath.Rel(dir, file)
	if err != nil {
		return path.Base(dir) == ".." // a parent of the root
	}
	return filepath.IsLocal(rest)
}

// cleanPattern takes "./a/", and "/a" as a .gitignore has it, for "a".
func cleanPattern(pattern string) string {
	return path.Clean(strings.TrimPrefix(pattern, "/"))
}

func (c *Config) checkPatterns(key string, patterns []string) error {
	var problems []error
	for i, pattern := range patterns {
		problems = append(problems, c.checkPattern(item(key, i), pattern))
	}
	return errors.Join(problems...)
}

func (c *Config) checkPattern(key, pattern string) error {
	switch {
	case strings.HasPrefix(pattern, "!"):
		return c.errorf(key, "the pattern %q starts with !, but patterns cannot be negated", pattern)
	case strings.Contains(pattern, `\`):
		return c.errorf(key, "the pattern %s has a backslash; separate folders with /", pattern)
	case !doublestar.ValidatePattern(pattern):
		return c.errorf(key, "the pattern %q has an unclosed [ or {", pattern)
	}
	return nil
}

// Outside reports whether a run on the settings' own paths would neither read the path nor pass through it.
func (c *Config) Outside(path string, dir bool) bool {
	if len(c.Paths) == 0 {
		return false
	}
	relative := c.root.relative(path)
	return !c.root.covers(c.Paths, relative) &&
		!slices.ContainsFunc(c.Paths, func(usual string) bool { return dir && within(relative, c.root.relative(usual)) })
}

// Under reports whether a path is one of the given ones, or lies below one.
func (c *Config) Under(given []string, path string) bool {
	return len(given) > 0 && c.root.covers(given, c.root.relative(path))
}
