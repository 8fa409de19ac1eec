package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/workspace"
	"github.com/crdpolicy/crdpolicy/internal/nearmiss"
)

const (
	maxConfigSize = 1 << 20
	// These bound what aliases can multiply a small file into.
	maxValues = 1 << 18
	maxDepth  = 64
)

// readText gives a file as UTF-8.
func readText(file string, limit int64) ([]byte, error) {
	opened, err := workspace.Disk().Open(file)
	if err != nil {
		return nil, err
	}
	defer func() { _ = opened.Close() }()
	text, err := io.ReadAll(io.LimitReader(manifest.Decode(opened), limit+1))
	if int64(len(text)) > limit {
		return nil, fmt.Errorf("%s is larger than %d MiB", file, limit>>20)
	}
	return text, err
}

func (c *Config) decode() error {
	text, err := readText(c.file, maxConfigSize)
	if err != nil {
		return err
	}
	var document, second yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	for _, node := range []*yaml.Node{&document, &second} {
		if err := decoder.Decode(node); err != nil && !errors.Is(err, io.EOF) {
			return cmp.Or(c.syntaxError(text), c.yamlError(err))
		}
	}
	if len(second.Content) > 0 && second.Content[0].ShortTag() != "!!null" {
		return fmt.Errorf("%s:%d: a second document; the settings must be one", c.file, second.Line)
	}

	// The version comes first, since a later format would otherwise be refused for its keys.
	var head struct{ Version yaml.Node }
	if len(document.Content) > 0 && document.Content[0].Kind == yaml.MappingNode {
		if err := document.Decode(&head); err != nil {
			return c.yamlError(err)
		}
	}
	if stated := head.Version; stated.Value != "" && stated.Value != fmt.Sprint(Version) {
		return fmt.Errorf("%s:%d: this crdpolicy reads version %d of the settings, not %q", c.file, stated.Line, Version, stated.Value)
	}
	if len(document.Content) > 0 {
		s := shape{config: c}
		if err := s.check(document.Content[0], reflect.TypeFor[Config](), ""); err != nil {
			return err
		}
		if err := document.Decode(c); err != nil {
			return c.yamlError(err)
		}
	}
	if c.Version != Version {
		return c.errorf("version", "the settings need the line \"version: %d\"", Version)
	}
	return nil
}

// syntaxError words a fault as that of a manifest is, with its true line. It is nil if that reader finds none.
func (c *Config) syntaxError(text []byte) error {
	for _, d := range manifest.Parse(c.file, 1, text) {
		if d.Object == nil {
			return fmt.Errorf("%s:%d: %s", c.file, d.Line, d.Problems[0].Detail)
		}
	}
	return nil
}

// yamlError turns "yaml: line 3: cause" into "file:3: cause".
func (c *Config) yamlError(err error) error {
	message := strings.TrimPrefix(err.Error(), "yaml: ")
	if typed, ok := errors.AsType[*yaml.TypeError](err); ok {
		message = typed.Errors[0]
	}
	if rest, found := strings.CutPrefix(message, "line "); found {
		return errors.New(c.file + ":" + rest)
	}
	return errors.New(c.file + ": " + message)
}

// shape holds YAML to a Go type before it is decoded, to word a mistake for whoever made it, and notes the line of each key.
type shape struct {
	config        *Config
	values, depth int
}

func (s *shape) check(node *yaml.Node, want reflect.Type, key string) error {
	s.values, s.depth = s.values+1, s.depth+1
	defer func() { s.depth-- }()
	if s.values > maxValues || s.depth > maxDepth {
		return s.config.errorf(key, "aliases expand to more than %d values or %d levels", maxValues, maxDepth)
	}
	if node.Kind == yaml.AliasNode {
		*node = *node.Alias
	}
	if node.ShortTag() == "!!null" {
		return nil
	}
	switch want.Kind() {
	case reflect.Struct, reflect.Map:
		return s.checkMapping(node, want, key)
	case reflect.Slice:
		return s.checkList(node, want, key)
	}
	if node.Decode(reflect.New(want).Interface()) != nil {
		words := map[reflect.Kind]string{reflect.String: "one text", reflect.Bool: "true or false", reflect.Int: "a number"}
		return s.config.errorf(key, "%s must be %s", key, words[want.Kind()])
	}
	return nil
}

func (s *shape) checkList(node *yaml.Node, want reflect.Type, key string) error {
	if node.Kind == yaml.ScalarNode && want.Elem().Kind() == reflect.String {
		*node = yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{new(*node)}}
	}
	if node.Kind != yaml.SequenceNode {
		return s.config.errorf(key, "%s must be a list", key)
	}
	for i, child := range node.Content {
		s.config.lines[item(key, i)] = child.Line
		if child.Kind == yaml.ScalarNode && (child.Value == "" || child.ShortTag() == "!!null") {
			return s.config.errorf(item(key, i), "%s is empty", item(key, i))
		}
		if err := s.check(child, want.Elem(), item(key, i)); err != nil {
			return err
		}
	}
	return nil
}

func (s *shape) checkMapping(node *yaml.Node, want reflect.Type, key string) error {
	names, types := fieldsOf(want)
	if node.Kind != yaml.MappingNode {
		problem := cmp.Or(key, "the file") + " must be a mapping"
		if len(names) > 0 {
			problem += " with keys among " + strings.Join(names, ", ")
		}
		return s.config.At(key, errors.New(problem))
	}
	for i := 0; i < len(node.Content); i += 2 {
		name, value := node.Content[i], node.Content[i+1]
		child, childType := strings.TrimPrefix(key+"."+name.Value, "."), types[name.Value]
		s.config.lines[child] = name.Line
		switch {
		case name.ShortTag() == "!!merge":
			child, childType = key, want
		case want.Kind() == reflect.Map:
			childType = want.Elem()
		case childType == nil:
			hint := cmp.Or(nearmiss.Hint(name.Value, names), "; the keys here are "+strings.Join(names, ", "))
			return s.config.errorf(child, "unknown key %q%s", name.Value, hint)
		}
		if err := s.check(value, childType, child); err != nil {
			return err
		}
	}
	return nil
}

// fieldsOf gives the keys of a struct, and their types. A map has none.
func fieldsOf(t reflect.Type) (names []string, types map[string]reflect.Type) {
	if t.Kind() != reflect.Struct {
		return nil, nil
	}
	types = map[string]reflect.Type{}
	for field := range t.Fields() {
		if name := field.Tag.Get("yaml"); name != "" {
			names, types[name] = append(names, name), field.Type
		}
	}
	return names, types
}
