package target

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/crdpolicy/crdpolicy/internal/history"
)

// tables is one file of bundles/tables, or all of them merged. bundles/README.md describes the keys.
type tables struct {
	Fields     map[string]map[string]rows `yaml:"fields"`
	Formats    map[string]formatRow       `yaml:"formats"`
	Behaviours map[string]behaviour       `yaml:"behaviours"`
	Tables     map[string]lookup          `yaml:"tables"`
	APIs       []apiRow                   `yaml:"apis"`
	Families   map[string]string          `yaml:"families"`
	Gates      map[string]gateRow         `yaml:"gates"`
}

type fieldRow struct {
	period `yaml:",inline"`

	APIVersions []string `yaml:"apiVersions"`
	When        string   `yaml:"when"`
	Unless      string   `yaml:"unless"`

	Absent      bool            `yaml:"absent"`
	Required    *bool           `yaml:"required"`
	Pointer     *bool           `yaml:"pointer"`
	Enum        []enumValue     `yaml:"enum"`
	Format      *string         `yaml:"format"`
	KeyFormat   *string         `yaml:"keyFormat"`
	Min         *int64          `yaml:"min"`
	Max         *int64          `yaml:"max"`
	Unique      *string         `yaml:"unique"`
	Gate        *string         `yaml:"gate"`
	GateRefuses *bool           `yaml:"gateRefuses"`
	Deprecated  *deprecationRow `yaml:"deprecated"`
	Below       string          `yaml:"below"`
	Default     jsonValue       `yaml:"default"`
	ServerSet   *bool           `yaml:"serverSet"`
	As          string          `yaml:"as"`
	Source      string          `yaml:"source"`
}

// checked is the value of below that undoes Decoded and Discarded.
const checked = "checked"

type deprecationRow struct {
	Since  history.Release `yaml:"since"`
	Advice string          `yaml:"advice"`
}

type formatRow struct {
	Patterns       []string `yaml:"patterns"`
	MaxLength      int      `yaml:"maxLength"`
	MaxPartLengths []int    `yaml:"maxPartLengths"`
	Must           string   `yaml:"must"`
	Source         string   `yaml:"source"`
}

type apiRow struct {
	APIVersion  string          `yaml:"apiVersion"`
	Kinds       []string        `yaml:"kinds"`
	Gate        string          `yaml:"gate"`
	OnByDefault *bool           `yaml:"onByDefault"`
	Deprecated  history.Release `yaml:"deprecated"`
	Removed     history.Release `yaml:"removed"`
	Advice      string          `yaml:"advice"`
	Source      string          `yaml:"source"`
}

func (r apiRow) covers(apiVersion, kind string) bool {
	return r.APIVersion == apiVersion && (r.Kinds == nil || slices.Contains(r.Kinds, kind))
}

type gateRow struct {
	Needs []string `yaml:"needs"`
}

// rows is written as one row or as a list of them.
type rows []fieldRow

// UnmarshalYAML has the form with a callback, because yaml.Node.Decode would let unknown keys pass.
func (r *rows) UnmarshalYAML(decode func(any) error) error {
	var shape nodeKind
	if err := decode(&shape); err != nil {
		return err
	}
	if yaml.Kind(shape) == yaml.SequenceNode {
		return decode((*[]fieldRow)(r))
	}
	*r = make(rows, 1)
	return decode(&(*r)[0])
}

// enumValue is written as the bare value where it always applies.
type enumValue struct {
	period `yaml:",inline"`

	Value string `yaml:"value"`
	Gate  string `yaml:"gate"`
}

func (e *enumValue) UnmarshalYAML(decode func(any) error) error {
	var shape nodeKind
	if err := decode(&shape); err != nil {
		return err
	}
	if yaml.Kind(shape) == yaml.ScalarNode {
		return decode(&e.Value)
	}
	type plain enumValue
	return decode((*plain)(e))
}

// nodeKind decodes nothing but whether a value is a scalar, a list or a map.
type nodeKind yaml.Kind

func (k *nodeKind) UnmarshalYAML(node *yaml.Node) error {
	*k = nodeKind(node.Kind)
	return nil
}

// jsonValue is any YAML value, held as JSON.
type jsonValue json.RawMessage

func (j *jsonValue) UnmarshalYAML(node *yaml.Node) (err error) {
	var value any
	if err := node.Decode(&value); err != nil {
		return err
	}
	if *j, err = json.Marshal(value); err != nil {
		return fmt.Errorf("line %d: %w", node.Line, err)
	}
	return nil
}

// readYAML decodes a file, and refuses keys that into lacks.
func readYAML(fsys fs.FS, name string, into any) error {
	data, err := fs.ReadFile(fsys, name)
	if err != nil {
		return err
	}
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	decoder.KnownFields(true)
	if err := decoder.Decode(into); err != nil && !errors.Is(err, io.EOF) {
		return fmt.Errorf("bundles/%s: %w", name, err)
	}
	return nil
}

// add merges a later file into t.
func (t *tables) add(file *tables) error {
	for family, fields := range file.Fields {
		for name, later := range fields {
			put(&t.Fields, family, name, slices.Concat(t.Fields[family][name], later))
		}
	}
	if t.Tables == nil {
		t.Tables = map[string]lookup{}
	}
	for name, later := range file.Tables {
		joined, err := t.Tables[name].join(later)
		if err != nil {
			return fmt.Errorf("table %s: %w", name, err)
		}
		t.Tables[name] = joined
	}
	t.APIs = append(t.APIs, file.APIs...)
	return errors.Join(
		addNew(&t.Formats, file.Formats, "format"),
		addNew(&t.Behaviours, file.Behaviours, "behaviour"),
		addNew(&t.Families, file.Families, "family"),
		addNew(&t.Gates, file.Gates, "gate"),
	)
}

func addNew[T any](into *map[string]T, from map[string]T, what string) error {
	if *into == nil {
		*into = map[string]T{}
	}
	for name, value := range from {
		if _, taken := (*into)[name]; taken {
			return fmt.Errorf("%s %s is already in another file", what, name)
		}
		(*into)[name] = value
	}
	return nil
}

// put sets table[outer][inner], and makes the maps on the way.
func put[T any](table *map[string]map[string]T, outer, inner string, value T) {
	if *table == nil {
		*table = map[string]map[string]T{}
	}
	if (*table)[outer] == nil {
		(*table)[outer] = map[string]T{}
	}
	(*table)[outer][inner] = value
}
