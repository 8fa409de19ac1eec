// Package index holds what judging must look up: CRDs, and the objects that admission reads.
package index

import (
	"bytes"
	"maps"
	"slices"
	"sync"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/schema"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
)

// Role says where an object came from.
type Role int

// The roles.
const (
	Reported  Role = iota // among the inputs
	Nearby                // elsewhere in the repository
	Supplied              // under --crds
	Installed             // in the cluster that the target was captured from
)

// Scope is where an object goes.
type Scope struct {
	// Cluster is empty outside a GitOps tree.
	Cluster string
	// Target is nil for all of them. A chart can make other objects for each.
	Target *target.Target
}

// Entry is an object in the index.
type Entry struct {
	Document *manifest.Document
	Role     Role
	// Definition is set for a CRD. Identical copies share one.
	Definition *schema.Definition
}

// Index is filled by one goroutine, and then safe for concurrent reading. The zero value is empty.
type Index struct {
	shelves map[shelfKey]*shelf
	// clusters is in the order of the input.
	clusters []string
	// loose holds the objects for admission in the user's plain files. editions holds the line of each by file, kind,
	// namespace and name, and under the file alone if one is there twice.
	loose    map[*manifest.Document]bool
	editions map[[4]string]int

	mutex       sync.Mutex
	definitions map[int][]*schema.Definition
	captured    map[*target.Target]*shelf
}

type shelfKey struct {
	Scope
	supplied bool
}

// shelf holds the objects of one scope.
type shelf struct {
	// crds is by group and kind, in lower case: a resource whose kind differs only in case is a mistake to name.
	crds   map[groupKind]*editions
	claims map[claim][]*Entry
	others map[objectKey][]*Entry
	apis   map[string]bool
}

func newShelf() *shelf {
	return &shelf{crds: map[groupKind]*editions{}, claims: map[claim][]*Entry{}, others: map[objectKey][]*Entry{}, apis: map[string]bool{}}
}

// MayHold is false for a text that has no object for the index.
func MayHold(text []byte) bool {
	return slices.ContainsFunc(marks, func(mark []byte) bool { return bytes.Contains(text, mark) })
}

var marks = bytes.Fields([]byte("CustomResourceDefinition pod-security.kubernetes.io/ LimitRange ResourceQuota AdmissionPolicy " +
	"MutatingWebhookConfiguration kyverno.io/ mutations.gatekeeper.sh/"))

// Add takes the document if others are judged by it.
func (x *Index) Add(document *manifest.Document, role Role, scope Scope) {
	if definition := x.Definition(document); definition != nil || IsForAdmission(document) {
		x.shelf(scope, role).add(&Entry{Document: document, Role: role, Definition: definition})
		if definition == nil {
			x.noteFile(document, role)
		}
	}
}

func (x *Index) shelf(scope Scope, role Role) *shelf {
	key := shelfKey{scope, role == Supplied}
	if x.shelves[key] == nil {
		if x.shelves == nil {
			x.shelves = map[shelfKey]*shelf{}
		}
		x.shelves[key] = newShelf()
		if scope.Cluster != "" && !slices.Contains(x.clusters, scope.Cluster) {
			x.clusters = append(x.clusters, scope.Cluster)
		}
	}
	return x.shelves[key]
}

func (s *shelf) add(entry *Entry) {
	if entry.Definition != nil {
		s.addCRD(entry)
	} else {
		s.addOther(entry)
	}
}

// Definition gives the CRD that the document is, or nil. All copies of one edition get the same, and so compile once.
func (x *Index) Definition(document *manifest.Document) *schema.Definition {
	if document.Text("kind") != "CustomResourceDefinition" {
		return nil
	}
	x.mutex.Lock()
	defer x.mutex.Unlock()
	return x.definition(document)
}

func (x *Index) definition(document *manifest.Document) *schema.Definition {
	if document.Object == nil {
		return nil
	}
	hash := document.Object.Hash()
	for _, known := range x.definitions[hash] {
		if known.Document.Object == document.Object || known.Document.Object.Compare(document.Object) == 0 {
			return known
		}
	}
	definition := schema.NewDefinition(document)
	if definition != nil {
		if x.definitions == nil {
			x.definitions = map[int][]*schema.Definition{}
		}
		x.definitions[hash] = append(x.definitions[hash], definition)
	}
	return definition
}

// on gives the shelves of one cluster that hold for the target.
func (x *Index) on(cluster string, t *target.Target, supplied bool) []*shelf {
	var shelves []*shelf
	for _, on := range []*target.Target{nil, t} {
		if s := x.shelves[shelfKey{Scope{cluster, on}, supplied}]; s != nil {
			shelves = append(shelves, s)
		}
	}
	return shelves
}

// capturedWith reads the objects that come with a target when they are first needed.
func (x *Index) capturedWith(t *target.Target) []*shelf {
	if len(t.CRDs)+len(t.Admission) == 0 {
		return nil
	}
	x.mutex.Lock()
	defer x.mutex.Unlock()
	if x.captured[t] == nil {
		if x.captured == nil {
			x.captured = map[*target.Target]*shelf{}
		}
		x.captured[t] = newShelf()
		for _, encoded := range slices.Concat(t.CRDs, t.Admission) {
			for _, document := range manifest.Parse("", 1, encoded) {
				x.captured[t].add(&Entry{Document: document, Role: Installed, Definition: x.definition(document)})
			}
		}
	}
	return []*shelf{x.captured[t]}
}

// ServedAPIs lists what the CRDs of a cluster serve, each once as "group/version/Kind", sorted.
func (x *Index) ServedAPIs(cluster string, t *target.Target) []string {
	apis := map[string]bool{}
	for _, s := range slices.Concat(x.on("", t, true), x.on(cluster, t, false), x.on("", t, false), x.capturedWith(t)) {
		maps.Copy(apis, s.apis)
	}
	return slices.Sorted(maps.Keys(apis))
}
