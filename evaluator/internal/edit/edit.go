// Package edit changes values in a user's YAML or JSON, and leaves every other byte as it is.
package edit

import (
	"bytes"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
)

// Change edits one object. It runs twice, on the text and on a plain copy, and must do the same both times.
type Change func(object *Node)

// The reasons for which a text cannot be changed.
var (
	ErrForm   = errors.New(`its YAML has a form that cannot be edited in place, such as a "?" key`)
	ErrShared = errors.New("the change cannot be made in place: an anchor or merge key shares those lines with other values")
)

// Apply makes changes in decoded text, each to the document that has its index in manifest.Parse's result.
// It reads its own output, and fails unless that means exactly what the changes do to plain copies of the objects.
func Apply(text []byte, changes map[int]Change) ([]byte, error) {
	var output []byte
	copied := 0
	for _, part := range partsOf(manifest.Parse("", 1, text), changes) {
		edited, err := part.apply()
		if err != nil {
			return nil, err
		}
		source := part.objects[0].source
		output = append(append(output, text[copied:source.Offset]...), edited...)
		copied = source.Offset + len(source.Text)
	}
	return append(output, text[copied:]...), nil
}

// Plain gives an object to try a Change on, or to read.
func Plain(document *manifest.Document) *Node {
	return plain(document.Unstructured())
}

func plain(value any) *Node {
	switch value := value.(type) {
	case map[string]any:
		n := Map()
		for _, key := range slices.Sorted(maps.Keys(value)) {
			n.fields = append(n.fields, &Field{name: key, value: plain(value[key])})
		}
		return n
	case []any:
		n := List()
		for _, item := range value {
			n.fields = append(n.fields, &Field{value: plain(item)})
		}
		return n
	}
	return &Node{value: value}
}

// part is a stretch of text that was parsed as one: a document, or a list with all its items.
type part struct{ objects []object }

type object struct {
	source manifest.Source
	change Change
}

// partsOf gives the parts that have a change.
func partsOf(documents []*manifest.Document, changes map[int]Change) []part {
	var parts []part
	for i, document := range documents {
		source, ok := document.Source()
		if !ok {
			continue
		}
		if len(parts) == 0 || parts[len(parts)-1].objects[0].source.Offset != source.Offset {
			parts = append(parts, part{})
		}
		last := &parts[len(parts)-1]
		last.objects = append(last.objects, object{source, changes[i]})
	}
	return slices.DeleteFunc(parts, func(p part) bool {
		return !slices.ContainsFunc(p.objects, func(o object) bool { return o.change != nil })
	})
}

func (p part) apply() ([]byte, error) {
	tree, err := scan(p.objects[0].source)
	if err != nil {
		return nil, err
	}
	var want, got []any
	for _, o := range p.objects {
		expected := plain(manifest.Meaning(o.source.Object))
		if o.change != nil {
			o.change(expected)
			o.change(tree.nodes[o.source.Object])
		}
		want = append(want, expected.Value())
	}

	edited := []byte(tree.print())
	for _, document := range manifest.Parse("", 1, edited) {
		if source, ok := document.Source(); ok {
			got = append(got, manifest.Meaning(source.Object))
		}
	}
	switch {
	case reflect.DeepEqual(want, got):
		return edited, nil
	case tree.hasAliases():
		return nil, ErrShared
	}
	return nil, ErrForm
}

// tree is a text cut into nodes.
type tree struct {
	style style
	nodes map[*yaml.Node]*Node
	// gaps holds the text before each root, and tail that after the last.
	roots []*Node
	gaps  []string
	tail  string
	// unended says that the last line has no line end.
	unended bool
}

func scan(source manifest.Source) (*tree, error) {
	s := scanner{
		text: string(source.Text), nodes: map[*yaml.Node]*Node{},
		style: style{json: source.JSON, lineEnd: "\n", steps: map[kind]string{}},
	}
	if first, _, _ := bytes.Cut(source.Text, []byte("\n")); bytes.HasSuffix(first, []byte("\r")) {
		s.style.lineEnd = "\r\n"
	}
	t := &tree{nodes: s.nodes, unended: !strings.HasSuffix(s.text, "\n")}
	if t.unended {
		s.text += s.style.lineEnd
	}
	for _, root := range source.Roots {
		gap, n := s.value(root, "")
		t.gaps, t.roots = append(t.gaps, gap), append(t.roots, n)
	}
	t.style, t.tail = s.style, s.text[s.at:]
	if s.lost || t.print() != string(source.Text) {
		return nil, ErrForm
	}
	return t, nil
}

func (t *tree) print() string {
	p := printer{style: t.style}
	for i, root := range t.roots {
		p.write(t.gaps[i])
		if isBlock(root) {
			p.block(root, root.layout.margin)
		} else {
			p.inline(root, shift{}, "", false)
		}
	}
	p.write(t.tail)
	if t.unended {
		return strings.TrimSuffix(p.text.String(), t.style.lineEnd)
	}
	return p.text.String()
}

func (t *tree) hasAliases() bool {
	for _, n := range t.nodes {
		if n.kind == alias {
			return true
		}
	}
	return false
}
