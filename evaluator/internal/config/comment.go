package config

import (
	"strings"
	"unicode"
)

// IgnoredBy gives the selectors that a comment such as "# crdpolicy:ignore a/b, c/* -- why" names, and whether it is one.
// The list ends at the first word that is no selector, so the reason needs no mark.
func IgnoredBy(comment string) (selectors []string, isIgnore bool) {
	for part := range strings.SplitSeq(comment, "#") {
		rest, found := strings.CutPrefix(strings.TrimSpace(part), "crdpolicy:")
		if !found {
			continue
		}
		words := strings.FieldsFunc(rest, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
		if len(words) == 0 || strings.TrimSuffix(words[0], ":") != "ignore" {
			continue
		}
		isIgnore = true
		for i, word := range words[1:] {
			if word == "--" || i > 0 && strings.Count(word, "/") != 1 {
				break
			}
			selectors = append(selectors, strings.Trim(word, `:;"'`))
		}
	}
	return selectors, isIgnore
}
