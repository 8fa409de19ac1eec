package target

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/crdpolicy/crdpolicy/internal/history"
	"github.com/crdpolicy/crdpolicy/internal/openapi"
)

// contextMark parts a type's name from the context that a copy of it was made for.
const contextMark = "@"

// typeCutter fills Target.Types with the types that the served APIs reach.
type typeCutter struct {
	*catalog

	subject *subject
	target  *Target
	own     *history.APIs // OpenShift's, or nil
	roots   map[string]bool
}

// use is one use of a type. Most types have the same meaning wherever they are used.
type use struct {
	name, family string
	// lineage is the history of the field that holds the type, where other releases have another type there.
	lineage history.Timeline[openapi.Shape]
}

func (c *typeCutter) cut() {
	c.target.Types = map[string]*Type{}
	c.roots = map[string]bool{AnyObject: true}
	for _, kinds := range c.target.APIs {
		for _, api := range kinds {
			if api.Type != "" {
				c.roots[api.Type] = true
			}
		}
	}
	for name := range c.roots {
		c.add(name, use{name: name, family: c.family(name)})
	}
	c.target.Types[AnyObject].Open = true
}

func (c *typeCutter) add(key string, u use) {
	if c.target.Types[key] != nil {
		return
	}
	shapes := c.shapes(u.name)
	t := &Type{Family: u.family, Fields: make(map[string]*Field, len(shapes))}
	c.target.Types[key] = t
	for name, shape := range shapes {
		if !c.isAbsent(u, name) {
			t.Fields[name] = c.field(u, name, shape)
		}
	}
	t.Elsewhere = c.elsewhere(u, shapes)
}

// shapes returns the fields that a type has in the target.
func (c *typeCutter) shapes(typeName string) map[string]openapi.Shape {
	if typeName == AnyObject {
		return map[string]openapi.Shape{"apiVersion": String, "kind": String, "metadata": "meta.v1.ObjectMeta"}
	}
	if captured, found := c.subject.types[typeName]; found {
		return captured
	}
	records, release := c.kubernetes.Types[typeName], c.subject.kubernetes.release
	if isOpenShiftType(typeName) && c.own != nil {
		records, release = c.own.Types[typeName], modelRelease(c.own, c.subject.openShift.release)
	}
	shapes := make(map[string]openapi.Shape, len(records))
	for name, timeline := range records {
		if shape := timeline.At(release); shape != "" {
			shapes[name] = shape
		}
	}
	return shapes
}

func isOpenShiftType(name string) bool { return strings.HasPrefix(name, openapi.OpenShiftPrefix) }

var collections = map[string]string{openapi.ListOf: List, openapi.MapOf: Map, openapi.MapOfListsOf: MapOfLists}

func (c *typeCutter) field(owner use, name string, shape openapi.Shape) *Field {
	collection, element := shape.Split()
	field := &Field{Type: element, In: collections[collection]}
	isRoot := c.roots[owner.name]
	if isRoot && name == "status" {
		field.Below = Discarded
	}
	// Others put Kubernetes' types to their own use: the image of a DeploymentConfig, for one, may come from a trigger.
	if shape.IsStruct() && c.isKubernetesType(element) && !c.isKubernetesType(owner.name) && (!isRoot || name != "metadata") {
		field.Below = cmp.Or(field.Below, Decoded)
	}
	as := ""
	for _, row := range c.rows(owner, name) {
		if row.appliesTo(c.subject.kubernetes, c.target.Gates) {
			c.applyRow(field, row)
			as = cmp.Or(row.As, as)
		}
	}
	switch {
	case !shape.IsStruct():
	case isOpenShiftType(owner.name) && !isOpenShiftType(element) && len(c.shapes(element)) == 0:
		field.Type = Any // no kind of this Kubernetes release reaches the type, so it is not in the history
	default:
		field.Type = c.addHeld(owner, name, element, as)
	}
	return field
}

func (c *typeCutter) isKubernetesType(typeName string) bool {
	groupVersion, _ := splitTypeName(typeName)
	return groupVersion == "meta.v1" || c.apiVersions[groupVersion] != ""
}

// addHeld adds the type that a field holds, and returns its key in Target.Types.
func (c *typeCutter) addHeld(owner use, field, typeName, as string) string {
	key, held := typeName, use{name: typeName, family: c.family(typeName)}
	if as != "" && as != held.family {
		key, held.family = typeName+contextMark+as, as
	}
	lineage := c.kubernetes.Types[owner.name][field]
	for _, shape := range lineage {
		if _, element := shape.Split(); shape.IsStruct() && element != typeName {
			key, held.lineage = typeName+contextMark+owner.family+"."+field, lineage
		}
	}
	c.add(key, held)
	return key
}

// rows returns the table rows of a field, for any release.
func (c *typeCutter) rows(owner use, field string) []*fieldRow {
	var found []*fieldRow
	groupVersion, _ := splitTypeName(owner.name)
	all := c.tables.Fields[owner.family][field]
	for i := range all {
		if all[i].APIVersions == nil || slices.Contains(all[i].APIVersions, c.apiVersions[groupVersion]) {
			found = append(found, &all[i])
		}
	}
	return found
}

func (r *fieldRow) appliesTo(v version, gates map[string]bool) bool {
	return r.contains(v) && (r.When == "" || gates[r.When]) && !gates[r.Unless]
}

func (c *typeCutter) applyRow(field *Field, row *fieldRow) {
	assign(&field.Required, row.Required)
	assign(&field.Pointer, row.Pointer)
	assign(&field.Format, row.Format)
	assign(&field.KeyFormat, row.KeyFormat)
	assign(&field.Unique, row.Unique)
	assign(&field.GateRefuses, row.GateRefuses)
	field.Min, field.Max = cmp.Or(row.Min, field.Min), cmp.Or(row.Max, field.Max)
	row.fill(&field.Filled)
	if field.Below = cmp.Or(row.Below, field.Below); field.Below == checked {
		field.Below = ""
	}
	if assign(&field.GatedOff, row.Gate); c.target.Gates[field.GatedOff] {
		field.GatedOff = ""
	}
	if d := row.Deprecated; d != nil && d.Since <= c.subject.kubernetes.release {
		field.Deprecated = &Deprecation{Since: d.Since.String(), Advice: d.Advice}
	}
	if row.Enum != nil {
		field.Enum, field.EnumElsewhere = c.enum(row.Enum)
	}
}

func (r *fieldRow) fill(filled *Filled) {
	assign(&filled.ServerSet, r.ServerSet)
	if r.Default != nil {
		filled.Default = json.RawMessage(r.Default)
	}
}

// assign copies a value that was given.
func assign[T any](to, from *T) {
	if from != nil {
		*to = *from
	}
}

func (c *typeCutter) enum(values []enumValue) (taken []string, elsewhere map[string]Span) {
	for _, v := range values {
		if v.contains(c.subject.kubernetes) && (v.Gate == "" || c.target.Gates[v.Gate]) {
			taken = append(taken, v.Value)
			continue
		}
		if elsewhere == nil {
			elsewhere = map[string]Span{}
		}
		elsewhere[v.Value] = Span{}
		if p, ever := c.whileOn(v.period, v.Gate); ever {
			elsewhere[v.Value] = p.span()
		}
	}
	return taken, elsewhere
}
