package manifest

import (
	"slices"

	"github.com/open-policy-agent/opa/v1/ast"
)

// Embedded gives the objects inside a ClusterServiceVersion: the Deployments that the Operator Lifecycle Manager
// creates from it, and the examples that it offers to users. It gives none for any other document.
func (d *Document) Embedded() (inside []*Document) {
	if d.Text("kind") != "ClusterServiceVersion" || d.Group() != "operators.coreos.com" {
		return nil
	}
	origin := "in ClusterServiceVersion " + d.Text("metadata", "name")
	deployments, _ := ValueAt(d.Object, "spec", "install", "spec", "deployments").(*ast.Array)
	for i := 0; deployments != nil && i < deployments.Len(); i++ {
		entry, _ := Native(deployments.Elem(i).Value).(map[string]any)
		at := NewPath("spec", "install", "spec", "deployments", i)
		deployment := d.With(ObjectOf(map[string]any{
			"apiVersion": "apps/v1", "kind": "Deployment", "metadata": map[string]any{"name": entry["name"], "labels": entry["label"]}, "spec": entry["spec"],
		}))
		deployment.Locator, deployment.Line, deployment.Origin, deployment.Problems = innerLocator{d, at}, d.Locate(at).Line, origin, nil
		// OLM replaces a Deployment that it cannot update.
		deployment.Rendered, deployment.Delivery = true, Delivery{Method: ClientSide, Puts: true, Replaces: true}
		inside = append(inside, deployment)
	}

	at := NewPath("metadata", "annotations", "alm-examples")
	place := d.Locate(at)
	place.Text = ""
	for _, example := range Parse(d.File, 1, []byte(d.Text("metadata", "annotations", "alm-examples"))) {
		example.Locator, example.Line, example.Origin, example.Build = fixedLocator(place), place.Line, "alm-examples "+origin, d.Build
		example.Walked, example.Rendered, example.Delivery = true, true, Delivery{Method: ClientSide, Puts: true, Hook: true, Example: true}
		for i := range example.Problems {
			example.Problems[i].At = place
		}
		inside = append(inside, example)
	}
	return inside
}

// innerLocator finds the fields of an object below a path in another.
type innerLocator struct {
	outer *Document
	at    Path
}

func (l innerLocator) Locate(path Path) Position {
	return l.outer.Locate(slices.Concat(l.at, path))
}
