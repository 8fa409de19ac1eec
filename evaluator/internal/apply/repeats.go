package apply

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
)

// listKeys is a row of the table of that name.
type listKeys struct {
	Type, Field, APIVersion, Kind string
	Keys                          []string
	Defaults                      map[string]any
}

// keyedField is a field that is a list with keys, or leads to one, or both.
type keyedField struct {
	name      *ast.Term
	below, in string
	keys      *listKeys
}

// keyedLists lets Repeats look only where there can be something to find.
func keyedLists(t *target.Target) map[string][]keyedField {
	var rows []listKeys
	_ = json.Unmarshal(t.Tables["list_keys"], &rows) // The package's tests hold the table to this shape.
	if !t.Behaviours["list_key_defaults"] {
		for i := range rows {
			rows[i].Defaults = nil
		}
	}
	keysOf := func(base, field string) *listKeys {
		if row := slices.IndexFunc(rows, func(r listKeys) bool { return r.Type == base && r.Field == field }); row >= 0 {
			return &rows[row]
		}
		return nil
	}
	// Server-side apply has no type for what lies below a schema's items and additionalProperties.
	const rules = "x-kubernetes-validations"
	lists := map[string][]keyedField{target.Schema: {
		{name: ast.StringTerm("properties"), below: target.Schema, in: target.Map},
		{name: ast.StringTerm(rules), in: target.List, keys: keysOf(target.Schema, rules)},
	}}
	var plan func(typeName string) bool
	plan = func(typeName string) bool {
		typ := t.Types[typeName]
		if _, isKnown := lists[typeName]; isKnown || typ == nil {
			return len(lists[typeName]) > 0
		}
		lists[typeName] = nil
		base := baseName(t, typeName)
		for name, field := range typ.Fields {
			if field.Below == target.Discarded {
				continue
			}
			keyed := keyedField{below: field.Type, in: field.In}
			if field.In == target.List {
				keyed.keys = keysOf(base, name)
			}
			if plan(field.Type) || keyed.keys != nil {
				keyed.name = ast.StringTerm(name)
				lists[typeName] = append(lists[typeName], keyed)
			}
		}
		slices.SortFunc(lists[typeName], func(a, b keyedField) int { return a.name.Value.Compare(b.name.Value) })
		return len(lists[typeName]) > 0
	}
	for _, kinds := range t.APIs {
		for _, api := range kinds {
			plan(api.Type)
		}
	}
	plan(target.AnyObject)
	return lists
}

// Repeats finds the items that server-side apply cannot tell apart. Each has a "path", the "keys" of its list, and
// either the index of the "earlier" item or the key that it "lacks".
func (m *Model) Repeats(document ast.Object, typeName string) []*ast.Term {
	s := search{lists: m.lists, apiVersion: manifest.ValueAt(document, "apiVersion"), kind: manifest.ValueAt(document, "kind")}
	s.look(make([]*ast.Term, 0, 12), document, typeName)
	return s.found
}

type search struct {
	lists            map[string][]keyedField
	apiVersion, kind ast.Value
	found            []*ast.Term
}

func (s *search) look(path []*ast.Term, value ast.Value, typeName string) {
	structure, isMap := value.(ast.Object)
	if !isMap {
		return
	}
	for _, field := range s.lists[typeName] {
		child := structure.Get(field.name)
		if child == nil {
			continue
		}
		if entries, isMap := child.Value.(ast.Object); isMap && field.in == target.Map {
			entries.Foreach(func(key, entry *ast.Term) { s.look(append(path, field.name, key), entry.Value, field.below) })
			continue
		}
		items, isList := child.Value.(*ast.Array)
		if !isList || field.in != target.List {
			s.look(append(path, field.name), child.Value, field.below)
			continue
		}
		if field.keys != nil && allows(field.keys.APIVersion, s.apiVersion) && allows(field.keys.Kind, s.kind) {
			field.keys.check(&s.found, append(path, field.name), items)
		}
		for i := 0; len(s.lists[field.below]) > 0 && i < items.Len(); i++ {
			s.look(append(path, field.name, ast.InternedTerm(i)), items.Elem(i).Value, field.below)
		}
	}
}

func allows(only string, value ast.Value) bool { return only == "" || value == ast.String(only) }

func (l *listKeys) check(found *[]*ast.Term, path []*ast.Term, items *ast.Array) {
	report := func(i int, what string, detail *ast.Term) {
		*found = append(*found, ast.ObjectTerm(
			ast.Item(ast.InternedTerm("path"), ast.ArrayTerm(append(slices.Clone(path), ast.InternedTerm(i))...)),
			ast.InternedItem("keys", strings.Join(l.Keys, " and ")), ast.Item(ast.InternedTerm(what), detail),
		))
	}
	first := make(map[[2]ast.Value]int, items.Len())
	for i := range items.Len() {
		key, lacks := l.keyOf(items.Elem(i))
		if earlier, isRepeat := first[key]; lacks != "" {
			report(i, "lacks", ast.StringTerm(lacks))
		} else if isRepeat {
			report(i, "earlier", ast.InternedTerm(earlier))
		} else {
			first[key] = i
		}
	}
}

func (l *listKeys) keyOf(item *ast.Term) (key [2]ast.Value, lacks string) {
	if len(l.Keys) == 0 && ast.IsScalar(item.Value) {
		key[0] = item.Value
	}
	for i, name := range l.Keys {
		if key[i] = manifest.ValueAt(item.Value, name); key[i] != nil && ast.IsScalar(key[i]) {
			continue
		}
		byDefault, hasDefault := l.Defaults[name]
		if !hasDefault {
			return key, name
		}
		key[i] = ast.MustInterfaceToValue(byDefault)
	}
	return key, ""
}
