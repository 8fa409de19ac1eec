package manifest

import (
	"fmt"
	"hash/maphash"
	"slices"
	"strings"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"
	"go.yaml.in/yaml/v3"
)

// converter turns nodes into the values that Rego reads.
type converter struct {
	// recent shares the terms of keys and short strings, which repeat from one document to the next.
	recent [4096]*ast.Term
	seed   maphash.Seed
	// pairs is a stack that holds the entries of the maps being built.
	pairs [][2]*ast.Term
	path  Path

	tally
}

// tally is what a converter learns about one document.
type tally struct {
	anchors map[*yaml.Node]*anchored
	// all measures the values so far, and aliased those of them that aliases brought.
	all, aliased extent
	deepest      int
	duplicates   []duplicate
	failure      *fault
}

// extent measures values as they would be with every alias written out.
type extent struct{ values, bytes int }

// bytesPerValue is what a value weighs besides its text.
const bytesPerValue = 8

// anchored is a value that aliases share. Its term is nil while it is being built.
type anchored struct {
	term   *ast.Term
	size   extent
	height int
}

// duplicate is a key that its map has already.
type duplicate struct {
	path         Path
	first, again *yaml.Node
}

// maxDuplicates keeps the problems of a document from outgrowing its text.
const maxDuplicates = 1000

var converters = sync.Pool{New: func() any { return &converter{seed: maphash.MakeSeed()} }}

// convert gives the value that kubectl would send for a node.
func convert(root *yaml.Node) (*ast.Term, []duplicate, *fault) {
	c := converters.Get().(*converter)
	defer func() {
		c.tally = tally{}
		converters.Put(c)
	}()
	term := c.value(root)
	return term, c.duplicates, c.failure
}

// fail notes the first fault, and gives a value to go on with.
func (c *converter) fail(node *yaml.Node, cause, detail string) *ast.Term {
	if c.failure == nil {
		c.failure = &fault{cause: cause, detail: detail, line: node.Line, column: node.Column}
	}
	return ast.InternedNullTerm
}

func (c *converter) value(node *yaml.Node) *ast.Term {
	switch {
	case c.failure != nil:
		return ast.InternedNullTerm
	case node.Kind == yaml.AliasNode:
		return c.alias(node)
	case node.Anchor != "":
		return c.anchor(node).term
	}
	return c.build(node)
}

func (c *converter) anchor(node *yaml.Node) *anchored {
	if known := c.anchors[node]; known != nil {
		return known
	}
	if c.anchors == nil {
		c.anchors = map[*yaml.Node]*anchored{}
	}
	shared := &anchored{}
	c.anchors[node] = shared

	before, deepest := c.all, c.deepest
	c.deepest = len(c.path)
	shared.term = c.build(node)
	shared.size = extent{c.all.values - before.values, c.all.bytes - before.bytes}
	shared.height = c.deepest - len(c.path)
	c.deepest = max(c.deepest, deepest)
	return shared
}

// alias shares the anchor's term, but counts it in full: whatever walks the object pays for every copy.
func (c *converter) alias(node *yaml.Node) *ast.Term {
	shared := c.anchor(node.Alias)
	if shared.term == nil {
		return c.fail(node, Syntax, "an alias stands inside its own anchor")
	}
	c.all = extent{c.all.values + shared.size.values + 1, c.all.bytes + shared.size.bytes}
	c.aliased = extent{c.aliased.values + shared.size.values, c.aliased.bytes + shared.size.bytes}
	switch {
	case c.aliased.bytes > MaxObjectSize:
		return c.fail(node, TooLarge, fmt.Sprintf("aliases expand to more than %d MiB", MaxObjectSize>>20))
	case c.all.values > 1000 && c.aliased.values*100 > c.all.values*99:
		return c.fail(node, TooLarge, "aliases expand to more than 99% of the document, which kubectl refuses")
	}
	c.reach(node, len(c.path)+shared.height)
	return shared.term
}

func (c *converter) reach(node *yaml.Node, depth int) {
	c.deepest = max(c.deepest, depth)
	if depth > MaxDepth && c.failure == nil {
		c.failure = tooDeep(node.Line, node.Column)
	}
}

func (c *converter) count(text string) {
	c.all.values++
	c.all.bytes += bytesPerValue + len(text)
}

func (c *converter) build(node *yaml.Node) *ast.Term {
	c.count(node.Value)
	if node.Kind == yaml.ScalarNode {
		return c.scalar(node)
	}
	c.reach(node, len(c.path)+1)
	if node.Kind == yaml.MappingNode {
		return c.mapping(node)
	}
	items := make([]*ast.Term, len(node.Content))
	for i, item := range node.Content {
		items[i] = c.child(ast.InternedTerm(i), item)
	}
	return ast.ArrayTerm(items...)
}

func (c *converter) child(step *ast.Term, node *yaml.Node) *ast.Term {
	c.path = append(c.path, step)
	term := c.value(node)
	c.path = c.path[:len(c.path)-1]
	return term
}

func (c *converter) scalar(node *yaml.Node) *ast.Term {
	value, err := resolve(node)
	if node.Tag == jsonLiteral && value == (verbatim{}) {
		return c.fail(node, Syntax, "the number is too large")
	}
	term := ast.InternedNullTerm
	switch typed := value.(type) {
	case verbatim:
		term = c.text(node.Value)
	case string:
		term = ast.StringTerm(typed)
	case bool:
		term = ast.InternedTerm(typed)
	case int64:
		term = ast.InternedTerm(typed)
	case uint64:
		term, err = floatTerm(float64(typed))
	case float64:
		term, err = floatTerm(typed)
	}
	if err != nil {
		return c.fail(node, Syntax, err.Error())
	}
	return term
}

func (c *converter) text(text string) *ast.Term {
	const longestShared = 48
	if len(text) > longestShared {
		return ast.StringTerm(text)
	}
	slot := &c.recent[maphash.String(c.seed, text)%uint64(len(c.recent))]
	if *slot == nil || string((*slot).Value.(ast.String)) != text {
		*slot = ast.StringTerm(strings.Clone(text)) // It may be a part of the whole document.
	}
	return *slot
}

func (c *converter) mapping(node *yaml.Node) *ast.Term {
	base, merges := len(c.pairs), false
	for i := 0; i < len(node.Content) && c.failure == nil; i += 2 {
		keyNode, valueNode := node.Content[i], node.Content[i+1]
		if isMerge(keyNode) {
			merges = true
			c.merge(valueNode)
			continue
		}
		name, err := keyOf(keyNode)
		if err != nil {
			c.fail(keyNode, Syntax, err.Error())
			break
		}
		if keyNode.Kind == yaml.AliasNode {
			c.alias(keyNode)
		} else {
			c.count(name)
		}
		key := c.text(name)
		value := c.child(key, valueNode)
		c.pairs = append(c.pairs, ast.Item(key, value))
	}

	pairs := c.pairs[base:]
	if merges || mayRepeat(pairs) {
		if pairs = lastOfEachKey(pairs); merges || len(pairs) < len(c.pairs)-base {
			c.noteDuplicates(node)
		}
	}
	term := ast.ObjectTerm(pairs...)
	clear(c.pairs[base:])
	c.pairs = c.pairs[:base]
	return term
}

// merge adds the entries of "<<". In kubectl they override the keys above them, though YAML says otherwise.
func (c *converter) merge(node *yaml.Node) {
	sources := []*ast.Term{c.child(c.text("<<"), node)}
	if list, ok := sources[0].Value.(*ast.Array); ok && node.Kind == yaml.SequenceNode {
		sources = sources[:0]
		list.Foreach(func(source *ast.Term) { sources = append(sources, source) })
	}
	for _, source := range slices.Backward(sources) {
		object, ok := source.Value.(ast.Object)
		if !ok {
			c.fail(node, Syntax, `"<<" merges only a map or a list of maps`)
			return
		}
		object.Foreach(func(key, value *ast.Term) { c.pairs = append(c.pairs, ast.Item(key, value)) })
	}
}

func isMerge(key *yaml.Node) bool {
	return key.Value == "<<" && key.Tag == "!!merge"
}

// mayRepeat clears the usual small map without allocating.
func mayRepeat(pairs [][2]*ast.Term) bool {
	if len(pairs) > smallMap {
		return true
	}
	for i, pair := range pairs {
		for _, earlier := range pairs[:i] {
			if earlier[0].Value.(ast.String) == pair[0].Value.(ast.String) {
				return true
			}
		}
	}
	return false
}

// smallMap is the number of keys up to which searching them is quicker than an index.
const smallMap = 24

// lastOfEachKey drops, in place, each entry that a later one overrides.
func lastOfEachKey(pairs [][2]*ast.Term) [][2]*ast.Term {
	places := make(map[ast.String]int, len(pairs))
	kept := pairs[:0]
	for _, pair := range pairs {
		name := pair[0].Value.(ast.String)
		if place, seen := places[name]; seen {
			kept[place] = pair
			continue
		}
		places[name] = len(kept)
		kept = append(kept, pair)
	}
	return kept
}

func (c *converter) noteDuplicates(mapping *yaml.Node) {
	firsts := map[string]*yaml.Node{}
	for i := 0; i < len(mapping.Content) && len(c.duplicates) < maxDuplicates; i += 2 {
		key := mapping.Content[i]
		name, err := keyOf(key)
		if err != nil || isMerge(key) {
			continue
		}
		if first := firsts[name]; first != nil {
			c.duplicates = append(c.duplicates, duplicate{append(slices.Clone(c.path), c.text(name)), first, key})
		} else {
			firsts[name] = key
		}
	}
}
