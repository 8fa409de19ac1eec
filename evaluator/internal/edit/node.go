package edit

import (
	"slices"
	"strings"
)

type kind int

const (
	scalar kind = iota
	mapping
	sequence
	alias
)

// Node is a value together with the text it was written as. Reading follows aliases and merge keys.
// A nil Node stands for an absent or null value: it reads as empty, and changing it does nothing.
type Node struct {
	kind kind
	// properties are the anchor and tag, which the gap before the value holds too.
	properties string

	// text is how a scalar or alias is written. It is empty for a new scalar, which is written from its value.
	text   string
	value  any
	target *Node
	// unwritten marks the value of a key that has none.
	unwritten bool

	fields []*Field
	// layout is nil for a new collection, which takes the style of its surroundings.
	layout *layout
}

// layout is how a collection was written.
type layout struct {
	flow bool
	// margin is the indentation of the fields. In flow style it is that of the first, if it began a line.
	margin string
	// compact says that a block began on the line of its parent's dash.
	compact bool
	// filled says that a flow collection had fields, and multiline that the first of them began a line.
	filled, multiline bool
	// padding follows the opening bracket on a single line, and tail precedes the closing one.
	padding, tail string
	trailingComma bool
}

// Field is an entry of a map or an item of a list, with its comments.
type Field struct {
	name   string
	merges bool
	// value is nil where only comments are left.
	value *Node
	// written is nil for a new field.
	written *written
	// notes are comments that have no place of their own any more.
	notes []string
}

// written is the text around a value, in its order. The key of a block's item is its dash.
type written struct {
	lead, key, gap, trail string
	// margin is the indentation that the lines of all these, and of the value, were written for.
	margin string
	flow   bool
	// home and value are the collection and the value that the text was written in and for.
	home, value *Node
	first       bool
}

// Map makes a map from keys and values in turn. A value is a *Node, a string, an int or a bool.
func Map(pairs ...any) *Node {
	n := &Node{kind: mapping}
	for pair := range slices.Chunk(pairs, 2) {
		n.fields = append(n.fields, &Field{name: pair[0].(string), value: nodeOf(pair[1])})
	}
	return n
}

// List makes a list of values as Map takes them.
func List(items ...any) *Node {
	n := &Node{kind: sequence}
	for _, item := range items {
		n.fields = append(n.fields, &Field{value: nodeOf(item)})
	}
	return n
}

func nodeOf(value any) *Node {
	switch value := value.(type) {
	case *Node:
		return value
	case int:
		return &Node{value: int64(value)}
	}
	return &Node{value: value}
}

// resolved follows an alias, and gives nil for null.
func (n *Node) resolved() *Node {
	if n != nil && n.kind == alias {
		n = n.target
	}
	if n == nil || n.kind == scalar && n.value == nil {
		return nil
	}
	return n
}

// IsMap reports whether the value is a map.
func (n *Node) IsMap() bool {
	n = n.resolved()
	return n != nil && n.kind == mapping
}

// eachField visits the fields of a map, merged ones too, the weakest first, each with the map that holds it.
func (n *Node) eachField(visit func(holder *Node, field *Field)) {
	if !n.IsMap() {
		return
	}
	n = n.resolved()
	for _, field := range n.fields {
		switch {
		case field.value == nil:
		case !field.merges:
			visit(n, field)
		case field.value.IsMap():
			field.value.eachField(visit)
		default:
			for _, source := range slices.Backward(field.value.Items()) {
				source.eachField(visit)
			}
		}
	}
}

// find gives the field whose value counts.
func (n *Node) find(key string) (holder *Node, found *Field) {
	n.eachField(func(in *Node, field *Field) {
		if field.name == key {
			holder, found = in, field
		}
	})
	return holder, found
}

// Get gives the value under the keys.
func (n *Node) Get(keys ...string) *Node {
	for _, key := range keys {
		_, field := n.find(key)
		if field == nil {
			return nil
		}
		n = field.value
	}
	return n.resolved()
}

// Entry is a key of a map with its value.
type Entry struct {
	Key   string
	Value *Node
}

// Entries gives the entries of a map in their order, those that are null too.
func (n *Node) Entries() []Entry {
	var entries []Entry
	places := map[string]int{}
	n.eachField(func(_ *Node, field *Field) {
		entry := Entry{field.name, field.value.resolved()}
		if place, seen := places[field.name]; seen {
			entries[place] = entry
			return
		}
		places[field.name] = len(entries)
		entries = append(entries, entry)
	})
	return entries
}

// Items gives the items of a list.
func (n *Node) Items() []*Node {
	if n = n.resolved(); n == nil || n.kind != sequence {
		return nil
	}
	var items []*Node
	for _, field := range n.fields {
		if field.value != nil {
			items = append(items, field.value.resolved())
		}
	}
	return items
}

// Text gives the string under the keys, or "" if there is none.
func (n *Node) Text(keys ...string) string {
	if n = n.Get(keys...); n == nil {
		return ""
	}
	text, _ := n.value.(string)
	return text
}

// Value gives what the node means, in the types of manifest.Native.
func (n *Node) Value() any {
	switch n = n.resolved(); {
	case n == nil:
		return nil
	case n.kind == mapping:
		object := map[string]any{}
		n.eachField(func(_ *Node, field *Field) { object[field.name] = field.value.Value() })
		return object
	case n.kind == sequence:
		items := []any{}
		for _, item := range n.Items() {
			items = append(items, item.Value())
		}
		return items
	}
	return n.value
}

// Copy gives a value that shares nothing with this one. It keeps order and quotes, but no comments or anchors.
func (n *Node) Copy() *Node {
	switch n = n.resolved(); {
	case n == nil:
		return &Node{}
	case n.kind == mapping:
		copied := Map()
		for _, entry := range n.Entries() {
			copied.fields = append(copied.fields, &Field{name: entry.Key, value: entry.Value.Copy()})
		}
		return copied
	case n.kind == sequence:
		copied := List()
		for _, item := range n.Items() {
			copied.fields = append(copied.fields, &Field{value: item.Copy()})
		}
		return copied
	case quoteOf(n.text) != "" && !strings.Contains(n.text, "\n") && n.properties == "":
		return &Node{value: n.value, text: n.text}
	}
	return &Node{value: n.value}
}
