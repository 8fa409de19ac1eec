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
	Type, Field, Kind string
	Keys              []string
	Defaults          map[string]any
}

// keyedField is a field that is a list with keys, or leads to one, or both.
type keyedField struct {
	name   *ast.Term
	below  string
	isList bool
	keys   *listKeys
}

// keyedLists lets Repeats look only where there can be something to find.
func keyedLists(t *target.Target) map[string][]keyedField {
	var rows []listKeys
	_ = json.Unmarshal(t.Tables["list_keys"], &rows) // The package's tests hold the table to this shape.
	lists := map[string][]keyedField{}
	var plan func(typeName string) bool
	plan = func(typeName string) bool {
		typ := t.Types[typeName]
		if _, isKnown := lists[typeName]; isKnown || typ == nil {
			return len(lists[typeName]) > 0
		}
		lists[typeName] = nil
		base := baseName(t, typeName)
		for name, field := range typ.Fields {
			if t.Types[field.Type] == nil && field.In != target.List || field.Below == target.Discarded {
				continue
			}
			keyed := keyedField{below: field.Type, isList: field.In == target.List}
			if row := slices.IndexFunc(rows, func(r listKeys) bool { return r.Type == base && r.Field == name }); row >= 0 {
				keyed.keys = &rows[row]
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
	s := search{lists: m.lists, kind: manifest.ValueAt(document, "kind")}
	s.look(make([]*ast.Term, 0, 12), document, typeName)
	return s.found
}

type search struct {
	lists map[string][]keyedField
	kind  ast.Value
	found []*ast.Term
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
		items, isList := child.Value.(*ast.Array)
		if !isList || !field.isList {
			s.look(append(path, field.name), child.Value, field.below)
			continue
		}
		if field.keys != nil && (field.keys.Kind == "" || s.kind == ast.String(field.keys.Kind)) {
			field.keys.check(&s.found, append(path, field.name), items)
		}
		for i := 0; len(s.lists[field.below]) > 0 && i < items.Len(); i++ {
			s.look(append(path, field.name, ast.InternedTerm(i)), items.Elem(i).Value, field.below)
		}
	}
}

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
