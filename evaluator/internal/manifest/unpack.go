package manifest

import (
	"fmt"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
	"go.yaml.in/yaml/v3"
)

// piece is a value that is an object or holds some, with the duplicate keys inside it.
type piece struct {
	node       *yaml.Node
	term       *ast.Term
	duplicates []duplicate
	isItem     bool
}

// appendDocuments adds the objects of one parsed value.
func (t *text) appendDocuments(documents []*Document, root *yaml.Node) []*Document {
	term, duplicates, failure := convert(root)
	if failure != nil {
		return append(documents, t.unreadable(failure))
	}
	whole := piece{node: root, term: term, duplicates: duplicates}
	switch value := term.Value.(type) {
	case ast.Null:
		return documents
	case *ast.Array:
		if t.isJSON && (value.Len() == 0 || value.Until(isTyped)) {
			return t.appendItems(documents, whole, func(item *ast.Term) *ast.Term { return item })
		}
	}
	return t.appendPiece(documents, whole)
}

func (t *text) appendPiece(documents []*Document, p piece) []*Document {
	object, isObject := p.term.Value.(ast.Object)
	if !isObject {
		return append(documents, t.unreadable(&fault{
			cause: NotAnObject, detail: "found " + describe(p.term.Value) + " where an object is expected",
			line: p.node.Line, column: p.node.Column,
		}))
	}
	document := &Document{File: t.file, Object: object, Locator: &nodeLocator{t, p.node}, text: t}
	if document.Text("kind") == "List" && object.Get(ast.InternedTerm("items")) == nil {
		return append(documents, t.unreadable(&fault{
			cause: NoItems, detail: "the List has no items, and kubectl refuses it", line: p.node.Line, column: p.node.Column,
		}))
	}
	if isOpenShiftTemplate(document) {
		return t.appendTemplate(documents, p, document)
	}
	if key, prepare := contents(document); prepare != nil {
		return t.appendContents(documents, p, ast.InternedTerm(key), prepare)
	}

	document.Line = t.bodyLine + p.node.Line - 1
	if p.isItem {
		document.Line = t.lineOfFile(p.node.Line)
	}
	for _, d := range p.duplicates {
		document.Problems = append(document.Problems, t.duplicateProblem(d))
	}
	return append(documents, document)
}

// contents gives the key under which a list holds its objects, and what makes each of them whole.
// The function is nil for any other object.
func contents(d *Document) (key string, prepare func(*ast.Term) *ast.Term) {
	kind := d.Text("kind")
	if itemKind, isList := strings.CutSuffix(kind, "List"); isList {
		items := d.Object.Get(ast.InternedTerm("items"))
		if items != nil && isListOrNull(items) {
			return "items", func(item *ast.Term) *ast.Term { return withType(item, d.Text("apiVersion"), itemKind) }
		}
	}
	return "", nil
}

func (t *text) appendContents(documents []*Document, p piece, key *ast.Term, prepare func(*ast.Term) *ast.Term) []*Document {
	list := piece{node: t.child(p.node, key).value, term: p.term.Get(key)}
	var own []Problem
	for _, d := range p.duplicates {
		if len(d.path) > 2 && d.path[0].Equal(key) {
			list.duplicates = append(list.duplicates, duplicate{d.path[1:], d.first, d.again})
		} else {
			own = append(own, t.duplicateProblem(d))
		}
	}
	if own != nil {
		documents = append(documents, &Document{
			File: t.file, Line: own[0].At.Line, Problems: own, Locator: fixedLocator(own[0].At), text: t,
		})
	}
	return t.appendItems(documents, list, prepare)
}

func (t *text) appendItems(documents []*Document, list piece, prepare func(*ast.Term) *ast.Term) []*Document {
	duplicates := map[string][]duplicate{}
	for _, d := range list.duplicates {
		index := d.path[0].String()
		duplicates[index] = append(duplicates[index], duplicate{d.path[1:], d.first, d.again})
	}
	for i, node := range dealias(list.node).Content {
		index := ast.InternedTerm(i)
		if item := list.term.Get(index); !item.Equal(ast.InternedNullTerm) {
			documents = t.appendPiece(documents, piece{node, prepare(item), duplicates[index.String()], true})
		}
	}
	return documents
}

func (t *text) duplicateProblem(d duplicate) Problem {
	at := t.position(d.again.Line, d.again.Column)
	at.Comments = t.comments(d.again.Line)
	name, _ := keyOf(d.again)
	return Problem{
		Cause: DuplicateKey, Path: d.path, At: at,
		Detail: fmt.Sprintf("key %q is already set on line %d", clip([]byte(name)), t.lineOfFile(d.first.Line)),
	}
}

// withType gives the item of a typed list its type. Like kubectl, it does so only where both keys are missing.
func withType(item *ast.Term, apiVersion, kind string) *ast.Term {
	object, isObject := item.Value.(ast.Object)
	if !isObject || kind == "" || isTyped(item) {
		return item
	}
	pairs := [][2]*ast.Term{ast.InternedItem("apiVersion", apiVersion), ast.InternedItem("kind", kind)}
	object.Foreach(func(key, value *ast.Term) { pairs = append(pairs, ast.Item(key, value)) })
	return ast.ObjectTerm(pairs...)
}

func isTyped(term *ast.Term) bool {
	return term.Get(ast.InternedTerm("kind")) != nil || term.Get(ast.InternedTerm("apiVersion")) != nil
}

func isListOrNull(term *ast.Term) bool {
	_, isList := term.Value.(*ast.Array)
	return isList || term.Equal(ast.InternedNullTerm)
}

func describe(value ast.Value) string {
	if _, isList := value.(*ast.Array); isList {
		return "a list"
	}
	return "a " + ast.ValueName(value)
}
