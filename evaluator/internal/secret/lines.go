package secret

import (
	"bytes"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"
)

// LineSet holds the lines of a document that are never shown, by the parser's numbers.
type LineSet []lineRange

type lineRange struct{ first, last int }

func allLines() LineSet { return LineSet{{math.MinInt, math.MaxInt}} }

// Has reports whether a line is withheld.
func (set LineSet) Has(line int) bool {
	return slices.ContainsFunc(set, func(r lineRange) bool { return r.first <= line && line <= r.last })
}

// Lines gives the lines of a parsed document that may show a secret. Of a Secret that is every line, comments too.
func Lines(roots ...*yaml.Node) LineSet {
	var w nodeWalker
	for _, root := range roots {
		w.walk(root, rootScope(root), 0, math.MaxInt, true)
	}
	if w.hidesAll {
		return allLines()
	}
	return w.lines
}

var typed = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(^|[^\w./-])kind\W+[A-Z]\w+`) })

// LinesOfUnparsed is Lines for a text that does not parse. It is shown only if it names its kind, and nothing in it
// points to a secret.
func LinesOfUnparsed(text []byte) LineSet {
	has := func(word string) bool { return strings.Contains(string(text), word) }
	switch {
	case !typed().Match(text), has("Secret"), has("kind: secret"), has("stringData"), has("secretGenerator"), has(lastApplied),
		has("data:") && !has("ConfigMap") && topLevelData().Match(text),
		has("HelmRelease"), has("HelmChart"), has("Application"), has("Kustomization"), has("Component"), has("kind: Template"):
		return allLines()
	}
	// What stands above the object's first word may be the end of another, cut off by a stray separator.
	above := text[:objectStart().FindIndex(text)[0]]
	return LineSet{{math.MinInt, bytes.Count(above, []byte("\n"))}}
}

var objectStart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`apiVersion|kind`) })

var topLevelData = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^\s*data:`) })

// rootScope places a document that is no map. A list of objects or a JSON patch tells what it holds; nothing else does.
func rootScope(root *yaml.Node) scope {
	isKnown := root.Kind == yaml.MappingNode || root.Kind == yaml.SequenceNode
	return scope{place: publicIf(isKnown)}
}

// nodeWalker finds the secrets among the nodes of a document, which unlike its value keep repeated keys.
type nodeWalker struct {
	lines    LineSet
	hidesAll bool
	// shown is called with each key and value that is no secret.
	shown func(text string, isKey bool)
}

// walk visits a node that, with its key, stands on the lines from first to last.
func (w *nodeWalker) walk(node *yaml.Node, s scope, first, last int, isRoot bool) {
	switch node.Kind {
	case yaml.AliasNode:
		// It brings a value that may be written anywhere.
		w.hidesAll = w.hidesAll || s.place > schema
	case yaml.ScalarNode:
		if s.hides(node.Value) {
			w.lines = append(w.lines, lineRange{first, max(last, node.Line)})
		} else if w.shown != nil {
			w.shown(URLs(node.Value), false)
		}
	case yaml.MappingNode:
		w.walkMapping(node, s, first, last, isRoot)
	default:
		for i, item := range node.Content {
			if isRoot && item.Kind != yaml.MappingNode {
				w.walk(item, scope{place: private}, item.Line, lastLine(node, i, last), false)
			} else {
				w.walk(item, s, item.Line, lastLine(node, i, last), isRoot)
			}
		}
	}
}

func (w *nodeWalker) walkMapping(node *yaml.Node, s scope, first, last int, isRoot bool) {
	f := fieldsOfNode(node)
	if path, isOperation := f("path"); isRoot && isOperation && f.hasAny("op") {
		w.walkOperation(node, path, last)
		return
	}
	s = s.enter(f, isRoot)
	if s.place == schema && w.shown == nil {
		return
	}
	if s.place == secretObject || s.place == private && isRoot {
		w.lines = append(w.lines, lineRange{first, max(last, node.Line)})
	}
	for i := 0; i+1 < len(node.Content); i += 2 {
		key, value, end := node.Content[i], node.Content[i+1], lastLine(node, i+1, last)
		if s.hidesKey(key.Value, value.Tag != "!!null") || key.Kind != yaml.ScalarNode && s.place > schema {
			w.lines = append(w.lines, lineRange{key.Line, end})
		} else if w.shown != nil && (s.place != private || !isRoot) {
			w.shown(key.Value, true)
		}
		w.walk(value, s.at(dealias(key).Value), key.Line, end, false)
	}
}

// walkOperation visits an item of a JSON patch, whose path says where its value goes.
func (w *nodeWalker) walkOperation(node *yaml.Node, path string, last int) {
	for i := 0; i+1 < len(node.Content); i += 2 {
		key := node.Content[i]
		isPublic := key.Value == "op" || key.Value == "path" || key.Value == "from" || key.Value == "value" && !secretWord().MatchString(path)
		w.walk(node.Content[i+1], scope{place: publicIf(isPublic)}, key.Line, lastLine(node, i+1, last), false)
	}
}

// lastLine gives the last line that a child of a node may reach. In flow style it may share that with the next.
func lastLine(parent *yaml.Node, i, last int) int {
	switch {
	case i+1 == len(parent.Content):
		return max(last, parent.Content[i].Line)
	case parent.Style&yaml.FlowStyle != 0:
		return parent.Content[i+1].Line
	}
	return parent.Content[i+1].Line - 1
}

// fieldsOfNode lets a Secret win where the kind is given twice, as when the "---" between two objects is lost.
func fieldsOfNode(mapping *yaml.Node) fields {
	return func(key string) (text string, found bool) {
		for i := 0; i+1 < len(mapping.Content) && text != "Secret"; i += 2 {
			if dealias(mapping.Content[i]).Value == key {
				text, found = dealias(mapping.Content[i+1]).Value, true
			}
		}
		return text, found
	}
}

func dealias(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}
