package cluster

import (
	"bytes"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/engine"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

// provenance says how far a document is its author's own text. It travels as the document's Locator.
type provenance struct {
	Origin string
	// Stored says that the document is the server's copy, with all that the server filled in.
	Stored bool
	// VersionUnknown says that the API version is the server's choice.
	VersionUnknown bool
	// Only, if set, is the one path at or below which the document is real.
	Only string
	// Owner, if set, is the object whose controller made this one.
	Owner *result.Object
}

// Locate implements manifest.Locator: a live object has no text.
func (*provenance) Locate(manifest.Path) manifest.Position { return manifest.Position{} }

// Keep leaves out what is not an author's doing, and moves the findings in a controller's objects to their owner,
// where the pipeline folds those that repeat. It is a pipeline.Job's Keep for a scan's units.
func Keep(violation *result.Violation, finding *engine.Finding, document *manifest.Document, t *target.Target) bool {
	from, isLive := document.Locator.(*provenance)
	if !isLive {
		return true
	}
	api := t.APIs[document.Text("apiVersion")][document.Text("kind")]
	switch {
	case !strings.HasPrefix(violation.Path, from.Only),
		from.VersionUnknown && violation.Path == "apiVersion" && (api == nil || api.Replacement != ""),
		from.Stored && ServerFills(t, document, finding.Path):
		return false
	case from.Owner != nil:
		violation.Object = *from.Owner
	}
	return true
}

// ServerFills says whether the path leads through a field whose value a server would have put there itself.
func ServerFills(t *target.Target, document *manifest.Document, path manifest.Path) bool {
	if followsFromTheObject(document, path) {
		return true
	}
	typ := t.Types[target.AnyObject]
	if api := t.APIs[document.Text("apiVersion")][document.Text("kind")]; api != nil && api.Type != "" {
		typ = t.Types[api.Type]
	}
	for i := 0; i < len(path) && typ != nil; i++ {
		name, _ := path[i].Value.(ast.String)
		field := typ.Fields[string(name)]
		if field == nil {
			return isFilled(typ.Elsewhere[string(name)].Filled, document.Get(path[:i+1]))
		}
		filled := field.Filled
		// What lies inside a structure that a server may add, such as a CRD's versions, is still the author's.
		filled.ServerSet = filled.ServerSet && (t.Types[field.Type] == nil || i == len(path)-1)
		if isFilled(filled, document.Get(path[:i+1])) {
			return true
		}
		if typ = t.Types[field.Type]; field.In != "" {
			i++ // past the index or key
		}
	}
	return false
}

// followsFromTheObject knows what a server adds to some objects only. policies/hosts/gatekeeper/blame.rego says why.
func followsFromTheObject(document *manifest.Document, path manifest.Path) bool {
	is := func(step int, name string) bool {
		return step < len(path) && path[step].Value == ast.Value(ast.String(name))
	}
	if document.Text("kind") == "Job" {
		return is(1, "podReplacementPolicy") && document.Get(manifest.Path{path[0], ast.StringTerm("podFailurePolicy")}) != nil
	}
	if document.Text("kind") != "Pod" || len(path) < 3 {
		return false
	}
	var item ast.String
	if name := document.Get(append(path[:3:3], ast.StringTerm("name"))); name != nil {
		item, _ = name.Value.(ast.String)
	}
	return is(1, "volumes") && strings.HasPrefix(string(item), "kube-api-access-") ||
		is(4, "appArmorProfile") && document.Text("metadata", "annotations", "container.apparmor.security.beta.kubernetes.io/"+string(item)) != ""
}

func isFilled(filled target.Filled, value *ast.Term) bool {
	if value == nil || filled.ServerSet || filled.Default == nil {
		return value != nil && filled.ServerSet
	}
	byDefault, err := ast.ValueFromReader(bytes.NewReader(filled.Default))
	return err == nil && byDefault.Compare(value.Value) == 0
}
