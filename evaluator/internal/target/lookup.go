package target

import (
	"encoding/json"
	"errors"
	"fmt"

	"go.yaml.in/yaml/v3"
)

// lookup is the table of a single rule: a list or a map, of which the other is nil.
type lookup struct {
	list  []entry
	byKey map[string]entry
}

type entry struct {
	period

	value jsonValue
}

func (l *lookup) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.SequenceNode {
		return node.Decode(&l.list)
	}
	return node.Decode(&l.byKey)
}

func (e *entry) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.MappingNode {
		for i := 0; i < len(node.Content); i += 2 {
			// As a number, 1.20 would become 1.2.
			if key := node.Content[i].Value; key == "since" || key == "until" {
				node.Content[i+1].Tag = "!!str"
			}
		}
		if err := node.Decode(&e.period); err != nil {
			return err
		}
	}
	return e.value.UnmarshalYAML(node)
}

func (l lookup) join(later lookup) (lookup, error) {
	if (l.list != nil && later.byKey != nil) || (l.byKey != nil && later.list != nil) {
		return lookup{}, errors.New("it is a list in one file and a map in another")
	}
	if later.byKey == nil {
		l.list = append(l.list, later.list...)
		return l, nil
	}
	err := addNew(&l.byKey, later.byKey, "key")
	return l, err
}

// cut returns the entries that apply to a version, as JSON.
func (l lookup) cut(v version) (json.RawMessage, error) {
	if l.byKey == nil {
		kept := []json.RawMessage{}
		for _, e := range l.list {
			if e.contains(v) {
				kept = append(kept, json.RawMessage(e.value))
			}
		}
		return json.Marshal(kept)
	}
	kept := map[string]json.RawMessage{}
	for key, e := range l.byKey {
		if e.contains(v) {
			kept[key] = json.RawMessage(e.value)
		}
	}
	return json.Marshal(kept)
}

func (c *catalog) cutLookups(v version) (map[string]json.RawMessage, error) {
	cut := make(map[string]json.RawMessage, len(c.tables.Tables))
	for name, table := range c.tables.Tables {
		var err error
		if cut[name], err = table.cut(v); err != nil {
			return nil, fmt.Errorf("table %s: %w", name, err)
		}
	}
	return cut, nil
}
