package change

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/schema"
)

// Pair is the two editions of a CRD. One of them is nil if it has no counterpart.
type Pair struct {
	Old, New *schema.Definition
	// Spare says that the CRD is on both sides, but this edition of it is not.
	Spare bool
}

// Subject gives the edition that findings are about: the new one, if there is one.
func (p Pair) Subject() *schema.Definition {
	return cmp.Or(p.New, p.Old)
}

// Pairs matches CRDs by name and, among several editions of one, those whose paths end most alike.
func Pairs(before, after []*schema.Definition) []Pair {
	var names []string
	old, current := map[string][]*schema.Definition{}, map[string][]*schema.Definition{}
	group := func(crds []*schema.Definition, byName map[string][]*schema.Definition) {
		for _, crd := range crds {
			name := crd.Document.Text("metadata", "name")
			byName[name], names = append(byName[name], crd), append(names, name)
		}
	}
	group(before, old)
	group(after, current)
	slices.Sort(names)

	var pairs []Pair
	for _, name := range slices.Compact(names) {
		pairs = append(pairs, match(old[name], current[name])...)
	}
	return pairs
}

func match(before, after []*schema.Definition) []Pair {
	type candidate struct {
		Pair
		likeness []int
	}
	var candidates []candidate
	for _, old := range before {
		for _, current := range after {
			candidates = append(candidates, candidate{Pair{Old: old, New: current}, likeness(old, current)})
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return slices.Compare(b.likeness, a.likeness) })

	var pairs []Pair
	taken := map[*schema.Definition]bool{}
	for _, c := range candidates {
		if !taken[c.Old] && !taken[c.New] {
			pairs, taken[c.Old], taken[c.New] = append(pairs, c.Pair), true, true
		}
	}
	for _, old := range before {
		if !taken[old] {
			pairs = append(pairs, Pair{Old: old, Spare: len(after) > 0})
		}
	}
	for _, current := range after {
		if !taken[current] {
			pairs = append(pairs, Pair{New: current, Spare: len(before) > 0})
		}
	}
	return pairs
}

// likeness measures how alike two editions are, the weightiest measure first.
func likeness(old, current *schema.Definition) []int {
	a, b := old.Document, current.Document
	same := 0
	if a.Object.Hash() == b.Object.Hash() {
		same = 1
	}
	return []int{commonEnding(a.File, b.File), commonEnding(a.Build, b.Build), commonEnding(a.Origin, b.Origin), same}
}

// commonEnding counts the names that two paths end with alike. A revision's name counts as a folder.
func commonEnding(a, b string) int {
	names := func(path string) []string {
		return strings.FieldsFunc(filepath.ToSlash(path), func(r rune) bool { return r == '/' || r == ':' })
	}
	p, q := names(a), names(b)
	common := 0
	for common < min(len(p), len(q)) && p[len(p)-1-common] == q[len(q)-1-common] {
		common++
	}
	return common
}
