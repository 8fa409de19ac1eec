package manifest

import (
	"regexp"
	"slices"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"
	"go.yaml.in/yaml/v3"
)

// fixedLocator puts every path in one place.
type fixedLocator Position

func (l fixedLocator) Locate(Path) Position {
	return Position(l)
}

// nodeLocator finds paths below the node of one object.
type nodeLocator struct {
	text *text
	// root is nil for the text's only value.
	root *yaml.Node
}

func (l *nodeLocator) node() *yaml.Node {
	if l.root != nil {
		return l.root
	}
	if roots := l.text.nodes(); len(roots) > 0 {
		return roots[0]
	}
	return &yaml.Node{Line: 1}
}

// entry is a key of a map with its value.
type entry struct{ key, value *yaml.Node }

// versionLine takes a line that can hold no secret.
var versionLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^apiVersion: (?:[a-z0-9.-]+/)?v[0-9][a-z0-9]*$`) })

func (l *nodeLocator) Locate(path Path) Position {
	// Each object of a chart and most findings ask for the apiVersion, which as the first line needs no nodes.
	if t := l.text; t.firstLine > 0 && len(path) == 1 && path[0].Value == ast.Value(ast.String("apiVersion")) {
		if line := t.line(t.firstLine); versionLine().Match(line) {
			return Position{Line: t.lineOfFile(t.firstLine), Column: 1, Text: clip(line), Comments: slices.Clone(t.comments(t.firstLine))}
		}
	}
	// A value that an alias or a merge key brings is placed where it is written.
	shown, node := l.node(), l.node()
	comments := slices.Clone(l.text.comments(shown.Line))
	for _, step := range path {
		next := l.text.child(node, step)
		if next.key == nil {
			break
		}
		if next.key.Line != shown.Line {
			comments = append(comments, l.text.comments(next.key.Line)...)
		}
		shown, node = next.key, next.value
	}
	at := l.text.position(shown.Line, shown.Column)
	at.Comments = comments
	return at
}

// child takes one step. The item of a list is its own key, and a step that leads nowhere gives the zero entry.
func (t *text) child(node *yaml.Node, step *ast.Term) entry {
	node = dealias(node)
	switch step := step.Value.(type) {
	case ast.String:
		if node.Kind == yaml.MappingNode {
			return t.lookUp(node, string(step))
		}
	case ast.Number:
		if i, ok := step.Int(); ok && node.Kind == yaml.SequenceNode && i >= 0 && i < len(node.Content) {
			return entry{node.Content[i], node.Content[i]}
		}
	}
	return entry{}
}

// lookUp finds the entry whose value counts, which is the last of its name.
func (t *text) lookUp(mapping *yaml.Node, name string) entry {
	if len(mapping.Content) <= 2*smallMap && !slices.ContainsFunc(mapping.Content, isMerge) {
		var found entry
		eachEntry(mapping, func(key string, e entry) {
			if key == name {
				found = e
			}
		})
		return found
	}

	t.mutex.Lock()
	defer t.mutex.Unlock()
	index := t.keys[mapping]
	if index == nil {
		index = make(map[string]entry, len(mapping.Content)/2)
		eachEntry(mapping, func(key string, e entry) { index[key] = e })
		if t.keys == nil {
			t.keys = map[*yaml.Node]map[string]entry{}
		}
		t.keys[mapping] = index
	}
	return index[name]
}

// eachEntry visits the entries of a map that has been converted, merged ones too, the weakest first.
func eachEntry(mapping *yaml.Node, visit func(string, entry)) {
	for i := 0; i < len(mapping.Content); i += 2 {
		key, value := mapping.Content[i], mapping.Content[i+1]
		switch {
		case !isMerge(key):
			name, _ := keyOf(key)
			visit(name, entry{key, value})
		case value.Kind == yaml.SequenceNode:
			for _, source := range slices.Backward(value.Content) {
				eachEntry(dealias(source), visit)
			}
		default:
			eachEntry(dealias(value), visit)
		}
	}
}

func dealias(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}
