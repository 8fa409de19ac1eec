package filter

import (
	"bytes"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/request"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
)

// Blame leaves out of the findings in live objects what is not an author's doing, and moves those in a controller's
// objects to their owner, where the summary folds the ones that repeat.
func Blame(o *request.Outcome) {
	for i := range o.Verdicts {
		v := &o.Verdicts[i]
		document, from := v.Object, v.Object.Authorship
		if from == nil {
			continue
		}
		api := v.Target.APIs[document.Text("apiVersion")][document.Text("kind")]
		v.Findings = slices.DeleteFunc(v.Findings, func(f request.Finding) bool {
			return !strings.HasPrefix(f.Path, from.Only) ||
				from.VersionUnknown && f.Path == "apiVersion" && (api == nil || api.Replacement != "") ||
				from.Stored && ServerFills(v.Target, document, f.Steps)
		})
		for k := 0; from.Owner != nil && k < len(v.Findings); k++ {
			v.Findings[k].Object = *from.Owner
		}
	}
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
