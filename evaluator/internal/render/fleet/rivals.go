package fleet

import (
	"fmt"
	"reflect"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
)

// rivals finds the objects that two owners give different contents.
func (s *Site) rivals() []*Unit {
	type identity struct{ cluster, group, kind, namespace, name string }
	first := map[identity]*manifest.Document{}
	var faults []*Unit
	for _, unit := range s.Units {
		for _, d := range unit.documents {
			id := identity{unit.Cluster, d.Group(), d.Text("kind"), d.Namespace(), d.Text("metadata", "name")}
			if api := s.Target.APIOf(d); api != nil && !api.Namespaced {
				id.namespace = ""
			}
			switch other := first[id]; {
			case id.name == "" || s.Name == "" || d.Delivery.Hook || d.Delivery.InCRDs:
			case other == nil:
				first[id] = d
			case other.Delivery.Owner != d.Delivery.Owner && !reflect.DeepEqual(contentOf(other), contentOf(d)):
				detail := fmt.Sprintf("%s gives it another content, at %s:%d", other.Delivery.Owner, other.File, other.Line)
				fault := s.note(unit.Of, render.Output{Documents: []*manifest.Document{d.Fault(manifest.NewPath("metadata", "name"), render.TwoOwners, detail)}})
				fault.Cluster, fault.Inputs, fault.Root = unit.Cluster, append(fault.Inputs, s.Files.RealPath(other.File)), unit.Root
				faults = append(faults, fault)
			}
		}
	}
	return faults
}

// contentOf leaves out the labels and annotations, which tools and their users set for each owner.
func contentOf(d *manifest.Document) map[string]any {
	content := d.Unstructured()
	delete(content, "metadata")
	return content
}
