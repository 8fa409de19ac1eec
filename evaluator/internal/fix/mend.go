// Package fix carries out the mends that findings name, in the user's own text and only where that does no harm.
package fix

import (
	"fmt"
	"slices"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/edit"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
)

// The mends that a finding may name.
const (
	moveAPI        = "move-api"
	removeRootType = "remove-root-type"
	removeStatus   = "remove-status"
)

// canMend reports whether a fix will attempt the mend that a finding names. It is cheap enough for every finding.
func canMend(name string, document *manifest.Document, t *target.Target) bool {
	if name == "" || !isEditable(document) {
		return false
	}
	m := mend{name: name, kind: document.Text("kind"), from: document.Text("apiVersion"), target: t}
	if name != moveAPI {
		return name == removeRootType || name == removeStatus
	}
	if api := t.APIs[m.from][m.kind]; api != nil {
		m.to = api.Replacement
	}
	how, known := moveFor(m.kind, m.from, m.to)
	return known && (!how.mayNeedPerson || m.run(edit.Plain(document)).obstacle == "")
}

func isEditable(document *manifest.Document) bool {
	return document.Object != nil && !document.Rendered && document.File != "" && document.File != "-"
}

// mend is one change to one object.
type mend struct {
	name, kind string
	// from and to are the API versions of a move, and target is one that serves the latter.
	from, to string
	target   *target.Target
	// partial says that the object is a patch, which changes shape but takes no defaults.
	partial bool
	// selectorIsBuilt says that every kustomization that uses a workload gives it a selector.
	selectorIsBuilt bool
}

// mending is one run of a mend, with what the user should hear of it.
type mending struct {
	mend

	notes []string
	// obstacle says what a person must decide. The object is then of no use.
	obstacle string
}

func (m mend) run(object *edit.Node) *mending {
	r := &mending{mend: m}
	switch m.name {
	case moveAPI:
		r.move(object)
	case removeRootType:
		object.Get("spec", "validation", "openAPIV3Schema").Remove("type")
		r.note("without it the schema is not structural: from Kubernetes 1.15 the CRD gets the condition " +
			"NonStructuralSchema, and kubectl explain and pruning do not work for it")
	case removeStatus:
		object.Remove("status")
	default:
		r.stop("fix knows no mend named %q", m.name)
	}
	return r
}

func (m mend) change(object *edit.Node) {
	m.run(object)
}

func (m mend) String() string {
	switch m.name {
	case moveAPI:
		return "move from " + m.from + " to " + m.to
	case removeRootType:
		return "remove type from the schema root"
	case removeStatus:
		return "remove the generated status"
	}
	return m.name
}

func (m *mending) note(text string) {
	if !slices.Contains(m.notes, text) {
		m.notes = append(m.notes, text)
	}
}

// stop notes the first reason to leave the object alone.
func (m *mending) stop(format string, arguments ...any) {
	if m.obstacle == "" {
		m.obstacle = fmt.Sprintf(format, arguments...)
	}
}

// keepDefault writes out what the old version assumed.
func (m *mending) keepDefault(parent *edit.Node, key string, value any) {
	if !m.partial {
		parent.Default(key, value)
	}
}
