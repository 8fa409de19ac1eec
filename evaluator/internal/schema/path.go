package schema

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
)

// path leads to a value in the user's manifest. Its steps are strings and ints.
type path []any

// to gives a longer path that shares no memory with p.
func (p path) to(steps ...any) path {
	return append(append(make(path, 0, len(p)+len(steps)), p...), steps...)
}

// setIn says whether the path leads to something other than null.
func (p path) setIn(value any) bool {
	for _, step := range p {
		fields, _ := value.(map[string]any)
		items, _ := value.([]any)
		if name, isName := step.(string); isName {
			value = fields[name]
		} else if i, _ := step.(int); i < len(items) {
			value = items[i]
		} else {
			return false
		}
	}
	return value != nil
}

// String tells paths apart, for use as a key.
func (p path) String() string {
	return fmt.Sprintf("%#v", []any(p))
}

// resolve turns the libraries' dotted form of a path, such as "spec.ports[0].name", into steps.
// A key may hold dots and brackets itself, so the value decides where each step ends.
// If the text leads nowhere, the result is the longest beginning of it that does.
func resolve(value any, text string) path {
	steps, _ := follow(value, text)
	return steps
}

func follow(value any, text string) (steps path, whole bool) {
	switch value := value.(type) {
	case []any:
		digits, rest, _ := strings.Cut(strings.TrimPrefix(text, "["), "]")
		if i, err := strconv.Atoi(digits); err == nil && i >= 0 && i < len(value) {
			return descend(i, value[i], rest)
		}
	case map[string]any:
		for end := len(text); end >= 0; end-- {
			if end < len(text) && text[end] != '.' && text[end] != '[' {
				continue
			}
			child, ok := value[text[:end]]
			if !ok {
				continue
			}
			tried, whole := descend(text[:end], child, text[end:])
			if whole {
				return tried, true
			}
			if len(tried) > len(steps) {
				steps = tried
			}
		}
	}
	return steps, false
}

func descend(step, child any, rest string) (steps path, whole bool) {
	if rest == "" {
		return path{step}, true
	}
	below, whole := follow(child, strings.TrimPrefix(rest, "."))
	return path{step}.to(below...), whole
}

// child gives the schema of a field or an item, or nil if none is declared.
func child(s *structural.Structural, step any) *structural.Structural {
	if s == nil {
		return nil
	}
	key, isKey := step.(string)
	if !isKey {
		return s.Items
	}
	if property, ok := s.Properties[key]; ok {
		return &property
	}
	if s.AdditionalProperties != nil {
		return s.AdditionalProperties.Structural
	}
	return nil
}

// walk visits each object and list that has a schema, parents first. The path is valid only during the call.
func walk(value any, s *structural.Structural, at path, visit func(any, *structural.Structural, path)) {
	below := func(value, step any) {
		switch value.(type) {
		case map[string]any, []any:
			walk(value, child(s, step), append(at, step), visit)
		}
	}
	if s == nil {
		return
	}
	visit(value, s, at)
	switch value := value.(type) {
	case map[string]any:
		for _, key := range sortedKeys(value) {
			below(value[key], key)
		}
	case []any:
		for i, item := range value {
			below(item, i)
		}
	}
}

func sortedKeys[V any](fields map[string]V) []string {
	keys := slices.AppendSeq(make([]string, 0, len(fields)), maps.Keys(fields))
	slices.Sort(keys)
	return keys
}

// isTypeOrMetadata says whether every resource has the field, declared or not.
func isTypeOrMetadata(name string) bool {
	return name == "apiVersion" || name == "kind" || name == "metadata"
}
