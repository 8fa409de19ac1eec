package index

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/schema"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
)

// MaxEditions bounds the differing copies of a CRD that one resource is judged by.
const MaxEditions = 32

type groupKind struct{ group, kind string }

// editions holds the copies of one CRD by where they are. Each list has no two that are identical, and at most one
// more than MaxEditions.
type editions struct {
	all []*Entry
	// together is by build or else by file, in by folder, and below by any folder above.
	together, in, below map[string][]*Entry
}

func (s *shelf) addCRD(entry *Entry) {
	d := entry.Definition
	if d.Group == "" || d.Kind == "" {
		return
	}
	for _, api := range d.ServedAPIs() {
		s.apis[api] = true
	}
	key := groupKind{d.Group, strings.ToLower(d.Kind)}
	if s.crds[key] == nil {
		s.crds[key] = &editions{together: map[string][]*Entry{}, in: map[string][]*Entry{}, below: map[string][]*Entry{}}
	}
	e, unit, folders := s.crds[key], unitOf(entry.Document), foldersAbove(entry.Document.File)
	e.all, e.together[unit], e.in[folders[0]] = with(e.all, entry), with(e.together[unit], entry), with(e.in[folders[0]], entry)
	for _, folder := range folders {
		e.below[folder] = with(e.below[folder], entry)
	}
	if entry.Role == Reported || entry.Role == Nearby {
		s.addClaims(entry)
	}
}

func with(entries []*Entry, more ...*Entry) []*Entry {
	for _, entry := range more {
		if len(entries) <= MaxEditions && !slices.ContainsFunc(entries, func(e *Entry) bool { return e.Definition == entry.Definition }) {
			entries = append(entries, entry)
		}
	}
	return entries
}

func unitOf(document *manifest.Document) string {
	return cmp.Or(document.Build, document.File)
}

// foldersAbove gives the folders of a file, its own first. Paths may be given relative and absolute in one run.
func foldersAbove(file string) (folders []string) {
	if absolute, err := filepath.Abs(file); err == nil {
		file = absolute
	}
	for ; folders == nil || file != filepath.Dir(file); file = filepath.Dir(file) {
		folders = append(folders, filepath.Dir(file))
	}
	return folders
}

// CRDs gives the editions that suit a resource best. Supplied ones come first, then those of its own cluster, and last
// the captured ones, which the others are about to replace. Among those, the same build or file wins, and then the
// nearest folder. A tie gives several.
func (x *Index) CRDs(resource *manifest.Document, cluster string, t *target.Target) []*Entry {
	key := groupKind{resource.Group(), strings.ToLower(resource.Text("kind"))}
	found := nearest(x.on("", t, true), key, resource)
	if found == nil {
		found = nearest(x.on(cluster, t, false), key, resource)
	}
	switch {
	case found != nil:
	case cluster != "":
		found = nearest(x.on("", t, false), key, resource)
	default:
		// What no cluster is known to receive may be meant for any.
		var shelves []*shelf
		for _, other := range x.clusters {
			shelves = append(shelves, x.on(other, t, false)...)
		}
		found = nearest(shelves, key, resource)
	}
	if found == nil {
		found = nearest(x.capturedWith(t), key, resource)
	}
	if exact := slices.DeleteFunc(slices.Clone(found), func(e *Entry) bool { return !e.Definition.Defines(resource) }); len(exact) > 0 {
		return exact
	}
	return found
}

func nearest(shelves []*shelf, key groupKind, resource *manifest.Document) []*Entry {
	gather := func(pick func(*editions) []*Entry) (entries []*Entry) {
		for _, s := range shelves {
			if e := s.crds[key]; e != nil {
				entries = with(entries, pick(e)...)
			}
		}
		return entries
	}
	all := gather(func(e *editions) []*Entry { return e.all })
	if together := gather(func(e *editions) []*Entry { return e.together[unitOf(resource)] }); together != nil {
		return together
	} else if len(all) < 2 {
		return all
	}
	folders := foldersAbove(resource.File)
	found := gather(func(e *editions) []*Entry { return e.in[folders[0]] })
	for i := 0; found == nil && i < len(folders); i++ {
		found = gather(func(e *editions) []*Entry { return e.below[folders[i]] })
	}
	if found == nil {
		return all
	}
	return found
}

// claim is a name within an API group, in lower case.
type claim struct{ group, name string }

// maxRivals keeps a folder of test CRDs, all of one kind, from giving a finding for each pair.
const maxRivals = 8

// claimsOf lists a CRD's names, so that it is not compared with every other of its group.
func claimsOf(d *schema.Definition) []claim {
	claims := []claim{{d.Group, strings.ToLower(d.Kind)}, {d.Group, strings.ToLower(d.Kind + "List")}}
	add := func(name *ast.Term) {
		if text, isText := name.Value.(ast.String); isText && text != "" {
			claims = append(claims, claim{d.Group, strings.ToLower(string(text))})
		}
	}
	for _, field := range []string{"plural", "singular", "listKind", "shortNames"} {
		if value := d.Document.Get(manifest.NewPath("spec", "names", field)); value == nil {
			continue
		} else if list, isList := value.Value.(*ast.Array); isList {
			list.Foreach(add)
		} else {
			add(value)
		}
	}
	return claims
}

func (s *shelf) addClaims(entry *Entry) {
	for _, name := range claimsOf(entry.Definition) {
		if first := s.claims[name]; len(first) < maxRivals && !slices.ContainsFunc(first, sameCRD(entry.Document)) {
			s.claims[name] = append(first, entry)
		}
	}
}

func sameCRD(document *manifest.Document) func(*Entry) bool {
	return func(e *Entry) bool { return e.Document.Text("metadata", "name") == document.Text("metadata", "name") }
}

// Rivals gives the earlier CRDs of a cluster that share a name with this one and are no edition of it.
func (x *Index) Rivals(crd *schema.Definition, cluster string, t *target.Target) []*Entry {
	var rivals []*Entry
	for _, name := range claimsOf(crd) {
		var earlier []*Entry
		for _, s := range x.on(cluster, t, false) {
			earlier = append(earlier, s.claims[name]...)
		}
		if own := slices.IndexFunc(earlier, sameCRD(crd.Document)); own >= 0 {
			earlier = earlier[:own]
		}
		rivals = with(rivals, earlier...)
	}
	return rivals[:min(len(rivals), maxRivals)]
}
