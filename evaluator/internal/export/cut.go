package export

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/engine"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
)

// hostReads are the parts of a target that Gatekeeper's entry point reads, whatever the rules.
var hostReads = [][]string{{"apis"}, {"types"}, {"tables", "control_plane_kinds"}, {"tables", "control_plane_managers"}}

// cut gives the JSON form of the target with only what the rules can read in an object of the family.
func (g *gatekeeper) cut(f *family, rules []*engine.Rule) (map[string]json.RawMessage, error) {
	reads := slices.Clone(hostReads)
	for _, rule := range rules {
		reads = append(reads, g.reads[rule.ID].Target...)
	}

	small := *g.target
	small.CRDs, small.Admission = nil, nil
	if f.name != general && !g.readOtherAPIs(rules) {
		small.APIs = apisOf(g.target, f.kinds)
	}
	types := maps.Clone(f.types)
	for _, path := range reads {
		if len(path) > 1 && path[0] == "types" {
			reach(types, g.target, path[1])
		}
	}
	small.Types = only(types, g.target.Types)
	if err := dropUnnamed(&small, g.catalog.Modules(packagesOf(rules)...)); err != nil {
		return nil, err
	}

	whole, err := json.Marshal(&small)
	if err != nil {
		return nil, err
	}
	parts, err := keep(whole, reads)
	for name, part := range parts {
		if below := pathsBelow(reads, name); err == nil && part[0] == '{' {
			var entries map[string]json.RawMessage
			if entries, err = keep(part, below); err == nil {
				parts[name], err = json.Marshal(entries)
			}
		}
	}
	return parts, err
}

// dropUnnamed drops the formats and gates that no module, type or table names. Rules look them up by a variable, so all count as read.
func dropUnnamed(t *target.Target, modules []engine.Module) error {
	text, err := json.Marshal([]any{t.Types, t.Tables})
	for _, module := range modules {
		text = append(text, module.Source...)
	}
	named := map[string]bool{}
	for _, word := range regexp.MustCompile(`[-\w]+`).FindAllString(string(text), -1) {
		named[word] = true
	}
	t.Formats, t.Gates, t.GatesOnFrom = only(named, t.Formats), only(named, t.Gates), only(named, t.GatesOnFrom)
	return err
}

func only[V any](keys map[string]bool, all map[string]V) map[string]V {
	some := maps.Clone(all)
	maps.DeleteFunc(some, func(key string, _ V) bool { return !keys[key] })
	return some
}

// keep gives those entries of a JSON object that one of the paths leads into. An empty path leads into all.
func keep(object json.RawMessage, paths [][]string) (entries map[string]json.RawMessage, err error) {
	err = json.Unmarshal(object, &entries)
	maps.DeleteFunc(entries, func(key string, _ json.RawMessage) bool { return pathsBelow(paths, key) == nil })
	return entries, err
}

func pathsBelow(paths [][]string, key string) (below [][]string) {
	for _, path := range paths {
		if len(path) == 0 || path[0] == key {
			below = append(below, path[min(1, len(path)):])
		}
	}
	return below
}

// readOtherAPIs says whether a rule looks up APIs itself. lib.crdpolicy.api looks up only the object's own.
func (g *gatekeeper) readOtherAPIs(rules []*engine.Rule) bool {
	return slices.ContainsFunc(g.catalog.Modules(packagesOf(rules)...), func(module engine.Module) bool {
		return module.Package != "lib.crdpolicy.api" && strings.Contains(module.Source, ".apis")
	})
}

func apisOf(t *target.Target, kinds []string) map[string]map[string]*target.API {
	apis := map[string]map[string]*target.API{}
	for apiVersion, all := range t.APIs {
		own := maps.Clone(all)
		maps.DeleteFunc(own, func(kind string, _ *target.API) bool { return !slices.Contains(kinds, kind) })
		if len(own) > 0 {
			apis[apiVersion] = own
		}
	}
	return apis
}

func packagesOf(rules []*engine.Rule) []string {
	names := make([]string, len(rules))
	for i, rule := range rules {
		names[i] = rule.Package
	}
	return names
}
