package judge

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/admission"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/index"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/request"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
)

// admissionFacts gives facts.admission, and why the request could not be judged in full, if so.
func (s *Session) admissionFacts(ctx context.Context, r request.Request) (facts ast.Object, unchecked string) {
	if s.Admission == nil || r.Object.Delivery.Example {
		return nil, ""
	}
	var kind target.API
	if api := r.Target.APIOf(r.Object); api != nil && api.State == target.Served {
		kind = *api
	} else if crds := s.Index.CRDs(r.Object, r.Cluster, r.Target); api == nil && len(crds) > 0 {
		kind = target.API{Plural: crds[0].Document.Text("spec", "names", "plural"), Namespaced: crds[0].Definition.IsNamespaced()}
	} else {
		return nil, ""
	}
	objections, unchecked := s.Admission.Review(ctx, r, kind, s.modelOf(r.Target))
	// What is stored has been admitted, but its pods are made anew.
	if r.Operation == request.Existing {
		objections, unchecked = slices.DeleteFunc(objections, func(o admission.Objection) bool { return o.Of != "pods" }), ""
	}
	return listFact("admission", objections), unchecked
}

// listFact gives a fact with the JSON form of some items, or nil if there are none.
func listFact[T any](key string, items []T) ast.Object {
	if len(items) == 0 {
		return nil
	}
	return fact(key, ast.NewTerm(ast.MustInterfaceToValue(items)))
}

// ownedFacts gives facts.unbundled: the CRDs that a ClusterServiceVersion owns, and that are not in sight.
func (s *Session) ownedFacts(r request.Request) ast.Object {
	owned, _ := manifest.ValueAt(r.Object.Object, "spec", "customresourcedefinitions", "owned").(*ast.Array)
	if owned == nil || r.Object.Text("kind") != "ClusterServiceVersion" || filepath.Base(filepath.Dir(r.Object.File)) == "bases" || r.Object.File == "" {
		return nil
	}
	type unbundled struct {
		Index int `json:"index"`
		// Alone says that none of its CRDs is in sight, as when the file is checked by itself.
		Alone bool `json:"alone"`
	}
	var missing []unbundled
	found := 0
	for i := range owned.Len() {
		entry, _ := manifest.Native(owned.Elem(i).Value).(map[string]any)
		_, group, _ := strings.Cut(fmt.Sprint(entry["name"]), ".")
		api := fmt.Sprintf("%s/%v", group, entry["version"])
		sample := r.Object.With(manifest.ObjectOf(map[string]any{"apiVersion": api, "kind": fmt.Sprint(entry["kind"])}))
		crds := s.Index.CRDs(sample, r.Cluster, r.Target)
		if found += len(crds); !slices.ContainsFunc(crds, func(e *index.Entry) bool {
			return e.Document.Text("metadata", "name") == entry["name"] && e.Definition.HasVersion(fmt.Sprint(entry["version"]))
		}) {
			missing = append(missing, unbundled{Index: i})
		}
	}
	for i := range missing {
		missing[i].Alone = found == 0 && len(s.Index.ServedAPIs(r.Cluster, r.Target)) == 0 && !r.Object.Walked
	}
	return listFact("unbundled", missing)
}
