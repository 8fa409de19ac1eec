// Package nearmiss finds the name that a user probably meant.
package nearmiss

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// Hint gives "; did you mean NAME?" for the known name nearest to the typed one, or "" if none is near.
func Hint(typed string, known []string) string {
	typed = strings.ToLower(typed)
	best, limit := "", max(2, len(typed)/3)
	for _, name := range known {
		// Half of "category/cause" is far from it in letters, and yet plain in meaning.
		if name == typed+"/*" || strings.HasSuffix(name, "/"+typed) {
			best = name
			break
		}
		if len(typed) > len(name)+limit {
			continue
		}
		if distance := levenshtein.ComputeDistance(typed, strings.ToLower(name)); distance <= limit {
			best, limit = name, distance-1
		}
	}
	if best == "" {
		return ""
	}
	return "; did you mean " + best + "?"
}
