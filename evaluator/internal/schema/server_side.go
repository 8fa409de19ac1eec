package schema

import structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"

// The causes of an applyFault.
const (
	applyNull       = "null"
	applyUndeclared = "undeclared"
	applyType       = "type"
	applyDuplicate  = "duplicate"
)

// applyFault is something that server-side apply refuses.
type applyFault struct {
	Path  path   `json:"path"`
	Cause string `json:"cause"`
	// Expected is the declared type, where the value has another.
	Expected string `json:"expected,omitempty"`
}

// checkServerSide finds what server-side apply refuses and a plain write takes. It reads the manifest by the schema
// before anything is pruned, discarded or forgiven, and then validates it with its nulls. The library that does so
// stops at one undeclared field of a map, chosen at random, so this walks by itself and a test holds the two equal.
func (a *admission) checkServerSide(v version) {
	if !a.dialect.layout.serverSideApply || a.stored || a.facts.Oversized || !a.definition.prunes {
		return
	}
	written, root := a.source.Unstructured(), v.schema.formIn(a.dialect.values).structure
	reader := &patchReader{discardsStatus: objectAt(v.subresources, "status") != nil}
	reader.read(written, root, nil, false)
	for _, repeated := range findDuplicates(written, root) {
		reader.faults = append(reader.faults, applyFault{Path: repeated.Path, Cause: applyDuplicate})
	}
	if len(reader.faults) == 0 {
		return
	}

	known, pruned := map[string]bool{}, map[string]*prunedField{}
	for _, f := range a.facts.Faults {
		known[f.Path.String()] = true
	}
	for _, d := range a.facts.Duplicates {
		known[d.Path.String()] = true
	}
	for i, f := range a.facts.Pruned {
		pruned[f.Path.String()] = &a.facts.Pruned[i]
	}
	for _, f := range reader.faults {
		if field := pruned[f.Path.String()]; field != nil {
			field.Unmergeable = true
		} else if !known[f.Path.String()] {
			a.facts.ServerSide = append(a.facts.ServerSide, f)
		}
	}
}

// patchReader reads a manifest as the patch of a server-side apply.
type patchReader struct {
	discardsStatus bool
	faults         []applyFault
}

// read takes open to mean that a node above preserves unknown fields, which here holds for all below it.
func (r *patchReader) read(value any, s *structural.Structural, at path, open bool) {
	if s == nil || value == nil {
		return
	}
	if !mergeable(value, s) {
		r.faults = append(r.faults, applyFault{at.to(), applyType, s.Type})
		return
	}
	open = open || s.XPreserveUnknownFields
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			r.read(item, s.Items, append(at, i), open)
		}
	case map[string]any:
		r.readFields(value, s, at, open)
	}
}

func (r *patchReader) readFields(fields map[string]any, s *structural.Structural, at path, open bool) {
	resource := len(at) == 0 || s.XEmbeddedResource
	closed := !open && s.AdditionalProperties == nil && (resource || len(s.Properties) > 0)
	for _, name := range sortedKeys(fields) {
		if resource && isTypeOrMetadata(name) {
			continue // they have the types that they have in any object
		}
		switch field, here := child(s, name), at.to(name); {
		case field == nil && closed:
			r.faults = append(r.faults, applyFault{Path: here, Cause: applyUndeclared})
		case fields[name] == nil && refusesNull(field) && (!r.discardsStatus || here[0] != "status"):
			r.faults = append(r.faults, applyFault{Path: here, Cause: applyNull})
		default:
			r.read(fields[name], field, here, open)
		}
	}
}

func refusesNull(s *structural.Structural) bool {
	return s != nil && !s.Nullable && s.Default.Object == nil && (s.Type != "" || s.XIntOrString)
}

// mergeable says whether the merge takes the value for the node's type. It does not tell integers from other numbers,
// and takes any scalar for a string with a format.
func mergeable(value any, s *structural.Structural) bool {
	numeric := func(name string) bool { return name == "integer" || name == "number" }
	found := typeName(value)
	if s.Type == "string" && s.ValueValidation != nil && s.ValueValidation.Format != "" && s.ValueValidation.Format != "byte" {
		return found != "object" && found != "array"
	}
	return s.Type == "" || s.Type == found || numeric(s.Type) && numeric(found)
}
