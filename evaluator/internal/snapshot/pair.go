package snapshot

import (
	"path/filepath"
	"strings"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
)

// identity is what a server knows an object by, whatever file or API version it is written in.
type identity struct{ cluster, group, kind, namespace, name string }

func (s *side) identify(p *part, d *manifest.Document) identity {
	id := identity{p.Cluster, d.Group(), d.Text("kind"), d.Namespace(), d.Text("metadata", "name")}
	isNamespaced := true
	if api := s.target.APIOf(d); api != nil {
		// Kinds have moved between the built-in groups, and only Event is two things.
		if isNamespaced = api.Namespaced; id.kind != "Event" && !strings.HasSuffix(id.group, ".openshift.io") {
			id.group = ""
		}
	} else if crds := s.Index.CRDs(d, p.Cluster, s.target); len(crds) > 0 {
		isNamespaced = crds[0].Definition.IsNamespaced()
	}
	if !isNamespaced {
		id.namespace = ""
	}
	if id.name == "" {
		id.name = d.Text("metadata", "generateName") + "*"
	}
	return id
}

// pair gives each object its counterpart. A tree may have several copies of one identity, for overlays or sets of
// values, so the closest likeness goes first.
func pair(before, after []*object) {
	type key struct {
		identity
		place, variant, file string
	}
	anyNamespace := func(o *object) key {
		id := o.identity
		id.namespace = ""
		return key{identity: id}
	}
	for _, round := range []struct {
		likeness func(*object) key
		fits     func(old, current *object) bool
	}{
		{likeness: func(o *object) key { return key{o.identity, o.place, o.variant, o.file} }},
		{likeness: func(o *object) key { return key{identity: o.identity, place: o.place, variant: o.variant} }},
		{likeness: func(o *object) key { return key{identity: o.identity, place: lastSteps(o.place, 2)} }},
		{likeness: func(o *object) key { return key{identity: o.identity, place: lastSteps(o.place, 1)} }},
		{likeness: func(o *object) key { return key{identity: o.identity} }},
		{anyNamespace, mayShareNamespace},
	} {
		waiting := map[key][]*object{}
		for _, old := range before {
			if old.counterpart == nil {
				waiting[round.likeness(old)] = append(waiting[round.likeness(old)], old)
			}
		}
		for _, current := range after {
			alike := round.likeness(current)
			if candidates := waiting[alike]; current.counterpart == nil && len(candidates) > 0 && (round.fits == nil || round.fits(candidates[0], current)) {
				current.counterpart, candidates[0].counterpart, waiting[alike] = candidates[0], current, candidates[1:]
			}
		}
	}
}

func lastSteps(place string, count int) string {
	steps := strings.FieldsFunc(place, func(r rune) bool { return r == 0 || r == filepath.Separator })
	return strings.Join(steps[max(0, len(steps)-count):], "/")
}

// mayShareNamespace reports whether an object that names no namespace may go to the one that the other names.
func mayShareNamespace(old, current *object) bool {
	a, b := old.identity.namespace, current.identity.namespace
	return a == "" && b == "default" || b == "" && (a == "default" || old.isLive)
}
