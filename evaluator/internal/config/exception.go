package config

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

// Unchecked stands for a rule's id where an exception is to match objects that could not be judged.
const Unchecked = "unchecked"

// Exception suppresses the findings that match all that it states.
type Exception struct {
	Rule       string `yaml:"rule"`
	Path       string `yaml:"path"`
	APIVersion string `yaml:"apiVersion"`
	Kind       string `yaml:"kind"`
	Namespace  string `yaml:"namespace"`
	Name       string `yaml:"name"`
	// Field is the path of a finding, or of one of its parents. "[*]" stands for any index.
	Field  string `yaml:"field"`
	Reason string `yaml:"reason"`
}

func (c *Config) checkExceptions() error {
	var problems []error
	for i, e := range c.Exceptions {
		key := item("exceptions", i)
		if strings.TrimSpace(e.Reason) == "" {
			problems = append(problems, c.errorf(key, "an exception needs a reason"))
		}
		if e == (Exception{Reason: e.Reason}) {
			problems = append(problems, c.errorf(key, "an exception needs a rule, path, apiVersion, kind, namespace, name or field"))
		}
		problems = append(problems,
			c.checkPattern(key+".path", e.Path), c.checkPattern(key+".apiVersion", e.APIVersion), c.checkPattern(key+".kind", e.Kind),
			c.checkPattern(key+".namespace", e.Namespace), c.checkPattern(key+".name", e.Name))
	}
	return errors.Join(problems...)
}

// Excepting gives the indexes of the exceptions that match a finding of the rule, or of Unchecked.
func (c *Config) Excepting(rule, file string, object result.Object, field string) []int {
	var matched []int
	for i := range c.Exceptions {
		e := &c.Exceptions[i]
		if (e.Rule == "" || Selects(e.Rule, rule)) &&
			fits(e.APIVersion, object.APIVersion) && fits(e.Kind, object.Kind) &&
			fits(e.Namespace, object.Namespace) && fits(e.Name, object.Name) && holdsField(e.Field, field) &&
			(e.Path == "" || c.root.matches([]string{e.Path}, file)) {
			matched = append(matched, i)
		}
	}
	return matched
}

func holdsField(parent, field string) bool {
	for i, part := range strings.Split(parent, "[*]") {
		if index, isItem := strings.CutPrefix(field, "["); i > 0 && !isItem {
			return false
		} else if i > 0 {
			_, field, _ = strings.Cut(index, "]")
		}
		var holds bool
		if field, holds = strings.CutPrefix(field, part); !holds {
			return false
		}
	}
	return parent == "" || field == "" || field[0] == '.' || field[0] == '['
}

func fits(pattern, value string) bool {
	return pattern == "" || doublestar.MatchUnvalidated(pattern, value)
}

// Unused words a notice for each exception that matched nothing, but for those about other paths than the run's.
func (c *Config) Unused(used map[int]bool, paths []string) []string {
	var notices []string
	for i := range c.Exceptions {
		if e := &c.Exceptions[i]; !used[i] && c.concerns(e, paths) {
			notices = append(notices, fmt.Sprintf("%s:%d: this exception matches nothing in this run (%s)",
				c.file, c.lines[item("exceptions", i)], strings.Join(strings.Fields(e.Reason), " ")))
		}
	}
	return notices
}

func (c *Config) concerns(e *Exception, paths []string) bool {
	// A run on all the usual paths finds out a pattern that is misspelt, too.
	if len(c.Paths) > 0 && !slices.ContainsFunc(c.Paths, func(usual string) bool { return !c.root.covers(paths, c.root.relative(usual)) }) {
		return true
	}
	base := cleanPattern(e.Path)
	for strings.ContainsAny(base, "*?[{") {
		base = path.Dir(base)
	}
	return c.root.covers(paths, base) ||
		slices.ContainsFunc(paths, func(given string) bool { return given != "-" && within(base, c.root.relative(given)) })
}
