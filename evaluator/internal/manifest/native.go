package manifest

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"

	"github.com/open-policy-agent/opa/v1/ast"
	"go.yaml.in/yaml/v3"
)

// FromJSON makes a document without positions from the JSON of one object. It unpacks no list.
func FromJSON(file string, text []byte) (*Document, error) {
	term, err := termOfJSON(text)
	if err != nil {
		return nil, err
	}
	object, ok := term.Value.(ast.Object)
	if !ok {
		return nil, fmt.Errorf("found %s where an object is expected", describe(term.Value))
	}
	return &Document{File: file, Object: object}, nil
}

func termOfJSON(text []byte) (*ast.Term, error) {
	if !json.Valid(text) {
		return nil, errors.New("the text is not valid JSON")
	}
	walker := jsonWalker{text: text}
	term, _, failure := convert(walker.value())
	if failure != nil {
		return nil, errors.New(failure.detail)
	}
	return term, nil
}

// Unstructured gives a fresh copy of the object as apimachinery holds it, or nil if it could not be read.
func (d *Document) Unstructured() map[string]any {
	object, _ := Native(d.Object).(map[string]any)
	return object
}

// JSON gives the object as kubectl would send it, or "null" if it could not be read.
func (d *Document) JSON() []byte {
	text, _ := json.Marshal(d.Unstructured()) // Native gives only what JSON can hold.
	return text
}

// Meaning gives what a node of a Source means, in the types that Native gives.
func Meaning(node *yaml.Node) any {
	term, _, _ := convert(node) // A Source has only nodes that convert.
	return Native(term.Value)
}

// KeyName gives the string that a key of a Source becomes, and whether it is a merge key.
func KeyName(key *yaml.Node) (name string, merges bool) {
	name, _ = keyOf(key)
	return name, isMerge(key)
}

// Native copies a part of an object into maps, slices, strings, bools, int64, float64 and nil.
func Native(value ast.Value) any {
	switch value := value.(type) {
	case ast.String:
		return string(value)
	case ast.Boolean:
		return bool(value)
	case ast.Number:
		if integer, err := strconv.ParseInt(string(value), 10, 64); err == nil {
			return integer
		}
		fraction, _ := strconv.ParseFloat(string(value), 64)
		return fraction
	case *ast.Array:
		items := make([]any, value.Len())
		for i := range items {
			items[i] = Native(value.Elem(i).Value)
		}
		return items
	case ast.Object:
		object := make(map[string]any, value.Len())
		value.Foreach(func(key, child *ast.Term) {
			name, _ := key.Value.(ast.String)
			object[string(name)] = Native(child.Value)
		})
		return object
	}
	return nil
}

// ObjectOf is the reverse of Unstructured.
func ObjectOf(native map[string]any) ast.Object {
	object, _ := ast.MustInterfaceToValue(native).(ast.Object)
	return object
}

// DropBookkeeping removes what only a server writes from an object that was read from one.
func DropBookkeeping(object map[string]any) {
	metadata, _ := object["metadata"].(map[string]any)
	if metadata["uid"] == nil {
		return
	}
	delete(object, "status")
	for _, key := range []string{"uid", "resourceVersion", "generation", "creationTimestamp", "managedFields", "selfLink"} {
		delete(metadata, key)
	}
	annotations, _ := metadata["annotations"].(map[string]any)
	delete(annotations, LastApplied)
}

// LastApplied is the annotation in which client-side apply keeps the manifest.
const LastApplied = "kubectl.kubernetes.io/last-applied-configuration"
