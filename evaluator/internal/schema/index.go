package schema

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
)

// Index finds the CRD of a custom resource. The zero value is empty, and safe for concurrent use.
type Index struct {
	mutex    sync.RWMutex
	editions map[groupKind][]edition
	// inAnyCase serves a resource that has no CRD but for the case of its kind.
	inAnyCase map[groupKind][]edition
}

type groupKind struct{ group, kind string }

func (k groupKind) folded() groupKind { return groupKind{k.group, strings.ToLower(k.kind)} }

func kindOf(resource *manifest.Document) groupKind {
	group, _, _ := strings.Cut(resource.Text("apiVersion"), "/")
	return groupKind{group, resource.Text("kind")}
}

type edition struct {
	*Definition
	supplied bool
	folder   []string
}

// Add records an edition of a CRD. A supplied one was named for the purpose, and wins over those among the inputs.
func (x *Index) Add(definition *Definition, supplied bool) {
	if definition == nil || definition.Group == "" || definition.Kind == "" {
		return
	}
	added := edition{definition, supplied, folderOf(definition.Document.File)}
	key := groupKind{definition.Group, definition.Kind}

	x.mutex.Lock()
	defer x.mutex.Unlock()
	if x.editions == nil {
		x.editions, x.inAnyCase = map[groupKind][]edition{}, map[groupKind][]edition{}
	}
	x.editions[key] = append(x.editions[key], added)
	x.inAnyCase[key.folded()] = append(x.inAnyCase[key.folded()], added)
}

// Lookup gives the editions that suit the resource best: supplied ones, then those of the same file or build,
// then those in the nearest folder. A tie gives several, in an order that does not depend on that of Add.
func (x *Index) Lookup(resource *manifest.Document) []*Definition {
	x.mutex.RLock()
	editions := x.editions[kindOf(resource)]
	if len(editions) == 0 {
		editions = x.inAnyCase[kindOf(resource).folded()]
	}
	x.mutex.RUnlock()
	switch len(editions) {
	case 0:
		return nil
	case 1:
		return []*Definition{editions[0].Definition}
	}

	var best []*Definition
	var least []int
	folder := folderOf(resource.File)
	for _, e := range editions {
		distance := e.distance(resource, folder)
		switch order := slices.Compare(distance, least); {
		case best == nil || order < 0:
			best, least = []*Definition{e.Definition}, distance
		case order == 0:
			best = append(best, e.Definition)
		}
	}
	slices.SortFunc(best, func(a, b *Definition) int {
		p, q := a.Document, b.Document
		return cmp.Or(
			cmp.Compare(p.File, q.File), cmp.Compare(p.Line, q.Line),
			cmp.Compare(p.Build, q.Build), cmp.Compare(p.Origin, q.Origin),
		)
	})
	return best
}

// distance measures how far the edition is from a resource, the weightiest measure first.
func (e edition) distance(resource *manifest.Document, folder []string) []int {
	unless := func(near bool) int {
		if near {
			return 0
		}
		return 1
	}
	crd := e.Document
	if crd.Build == resource.Build && (crd.Build != "" || crd.File == resource.File) {
		return []int{unless(e.supplied), 0}
	}
	common := 0
	for common < min(len(folder), len(e.folder)) && folder[common] == e.folder[common] {
		common++
	}
	return []int{unless(e.supplied), 1, len(folder) - common, len(e.folder) - common}
}

// folderOf splits the folder of a file into its names. Paths may be given relative and absolute in one run.
func folderOf(file string) []string {
	if absolute, err := filepath.Abs(file); err == nil {
		file = absolute
	}
	return strings.Split(filepath.Dir(file), string(filepath.Separator))
}

// ServedAPIs lists what any edition serves, each once as "group/version/Kind", sorted.
func (x *Index) ServedAPIs() []string {
	x.mutex.RLock()
	defer x.mutex.RUnlock()
	var apis []string
	for _, editions := range x.editions {
		for _, e := range editions {
			apis = append(apis, e.ServedAPIs()...)
		}
	}
	slices.Sort(apis)
	return slices.Compact(apis)
}
