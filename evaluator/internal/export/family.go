package export

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/engine"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
)

// general is the family of every kind that no other names. It also judges the API of every object.
const general = "general"

// family is the kinds that one template judges, in whatever API group and version they come.
type family struct {
	name string
	// kinds is empty for the general family.
	kinds []string
	// types holds the names of the types that objects of the family can hold.
	types map[string]bool
}

// familyOf keeps kinds that share most of their types together.
func familyOf(apiVersion, kind string) string {
	group, _, _ := strings.Cut(apiVersion, "/")
	switch {
	case group == "apps", group == "batch", group == "apps.openshift.io",
		slices.Contains([]string{"Pod", "PodTemplate", "ReplicationController", "DaemonSet", "Deployment", "ReplicaSet"}, kind):
		return "workloads"
	case group == "apiextensions.k8s.io":
		return "crds"
	case group == "storage.k8s.io", group == "resource.k8s.io", strings.HasPrefix(kind, "PersistentVolume"):
		return "storage"
	case group == "networking.k8s.io", group == "discovery.k8s.io", slices.Contains([]string{"Service", "Endpoints", "Ingress", "NetworkPolicy"}, kind):
		return "network"
	case strings.HasSuffix(group, "openshift.io"):
		return "openshift"
	}
	return "config"
}

// families divides the kinds whose fields the target knows. The general family comes first.
func families(t *target.Target) []*family {
	byName, taken := map[string]*family{}, map[string]*family{}
	for _, apiVersion := range slices.Sorted(maps.Keys(t.APIs)) {
		for kind, api := range t.APIs[apiVersion] {
			if api.State != target.Served || api.Type == "" {
				continue
			}
			if taken[kind] == nil {
				name := familyOf(apiVersion, kind)
				byName[name] = cmp.Or(byName[name], newFamily(name, t))
				taken[kind] = byName[name]
				taken[kind].kinds = append(taken[kind].kinds, kind)
			}
			reach(taken[kind].types, t, api.Type)
		}
	}
	all := []*family{newFamily(general, t)}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		slices.Sort(byName[name].kinds)
		all = append(all, byName[name])
	}
	return all
}

func newFamily(name string, t *target.Target) *family {
	f := &family{name: name, types: map[string]bool{}}
	reach(f.types, t, target.AnyObject) // a custom resource may share a built-in kind's name
	return f
}

// reach adds the type and all those below it.
func reach(types map[string]bool, t *target.Target, name string) {
	if types[name] || t.Types[name] == nil {
		return
	}
	types[name] = true
	for _, field := range t.Types[name].Fields {
		reach(types, t, field.Type)
	}
}

// judgesOnlyAPIs says that the rule's triggers are all states of an API, so that it needs no type.
func judgesOnlyAPIs(rule *engine.Rule) bool {
	return len(rule.Triggers) > 0 &&
		!slices.ContainsFunc(rule.Triggers, func(trigger string) bool { return !strings.HasPrefix(trigger, "api.") })
}

// runs says whether an object of the family can trigger the rule. named lists the kinds of all families.
func (f *family) runs(rule *engine.Rule, t *target.Target, named []string) bool {
	if judgesOnlyAPIs(rule) {
		return f.name == general
	}
	return len(rule.Triggers) == 0 || slices.ContainsFunc(rule.Triggers, func(trigger string) bool {
		if test := strings.IndexAny(trigger, "~>"); test >= 0 {
			trigger = trigger[:test]
		}
		switch sort, name, _ := strings.Cut(trigger, "."); sort {
		case "api", "fault", "facts", "object":
			return true
		case "schema":
			return slices.Contains(f.kinds, "CustomResourceDefinition")
		case "kind":
			return slices.Contains(f.kinds, name) || f.name == general && !slices.Contains(named, name)
		}
		return f.holds(trigger, t)
	})
}

// holds says whether an object of the family can have the structure or field, named as "core.Probe" or "core.Probe.grpc".
func (f *family) holds(trigger string, t *target.Target) bool {
	for name := range f.types {
		typ := t.Types[name]
		field, isField := strings.CutPrefix(trigger, typ.Family+".")
		if trigger == typ.Family || isField && (typ.Open || typ.Fields[field] != nil) {
			return true
		}
	}
	return false
}
