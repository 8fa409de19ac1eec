// Package manifest turns bytes into documents that mean what they mean to kubectl, and that know their positions.
package manifest

import (
	"cmp"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

// Document is one object, or the place where one could not be read. It is never changed once handed on.
type Document struct {
	File string
	Line int
	// Object is nil where a Problem kept it from being read.
	Object   ast.Object
	Problems []Problem
	// Locator is nil where there is no text to point into.
	Locator Locator
	// Build names the chart, kustomization or release that made the document; it is empty for a plain file.
	Build string
	// Origin is shown with each finding; see result.Violation.
	Origin string
	// Walked says that a walk or a build came upon the document, which may then hold placeholders.
	Walked bool
	// Rendered says that a chart produced the document, so that File does not hold its text.
	Rendered bool
	// Secrets are values that a build took from a Secret, as Flux's substituteFrom does, and may have put anywhere.
	Secrets  []string
	Delivery Delivery
	// Variants, if set, gives the object as it would be under other choices of what crdpolicy had to make up.
	Variants func() []*Document
	// Doubt, if set, says why the object may be sent otherwise than it reads here. What is wrong with it is then no error.
	Doubt string
	// Authorship is set for a live object.
	Authorship *Authorship
	// About names the object of a document that stands only for a Problem with it.
	About result.Object

	text *text
}

// The causes of a Problem. After a DuplicateKey the object is still read, as kubectl reads it.
const (
	Syntax       = "syntax"
	DuplicateKey = "duplicate-key"
	TooLarge     = "too-large"
	NotAnObject  = "not-an-object"
	NoItems      = "no-items"
	// BadTemplate is a fault in the parameters or labels of an OpenShift Template.
	BadTemplate = "template"
)

// Problem is a fault that only Go can see. It reaches the rules as a fact, and they give it its words.
type Problem struct {
	// Cause is what a rule selects by, such as "syntax" or "duplicate-key".
	Cause  string
	Detail string
	Path   Path
	At     Position
}

// Path leads from the root of an object to a value. Its steps are strings and integers.
type Path []*ast.Term

// NewPath makes a Path of strings and ints.
func NewPath(steps ...any) Path {
	path := make(Path, len(steps))
	for i, step := range steps {
		path[i] = ast.NewTerm(ast.MustInterfaceToValue(step))
	}
	return path
}

// Locator finds values in the user's text.
type Locator interface {
	// Locate gives the position of the key at the path, or of its nearest present parent.
	Locate(Path) Position
}

// Position is a place in the user's text. The zero value is nowhere.
type Position struct {
	// File is set where the place is not in the document's own file.
	File         string
	Line, Column int
	// Text is the line itself, clipped if it is long, or empty where it could hold a secret.
	Text string
	// Comments are those on the line or directly above it, and the same for each parent's line. Each begins with its "#".
	Comments []string
}

// Locate gives the position of the key at the path, or of its nearest present parent.
func (d *Document) Locate(path Path) Position {
	if d.Locator == nil {
		return Position{Line: d.Line}
	}
	return d.Locator.Locate(path)
}

// Get gives the value at the path, or nil if there is none.
func (d *Document) Get(path Path) *ast.Term {
	if d.Object == nil {
		return nil
	}
	term := ast.NewTerm(d.Object)
	for _, step := range path {
		if term = term.Get(step); term == nil {
			return nil
		}
	}
	return term
}

// Text gives the string under the keys, or "" if there is none.
func (d *Document) Text(keys ...string) string {
	text, _ := ValueAt(d.Object, keys...).(ast.String)
	return string(text)
}

// Looking up a key that OPA knows allocates nothing.
func init() {
	ast.InternStringTerm(strings.Fields(`apiVersion kind metadata name namespace labels annotations spec items status target facts visit
		operation method method_stated keeps_copy old object rules nodes faults path type field value create update client server`)...)
}

// ValueAt gives the value under the keys, or nil if there is none.
func ValueAt(value ast.Value, keys ...string) ast.Value {
	for _, key := range keys {
		object, ok := value.(ast.Object)
		if !ok {
			return nil
		}
		child := object.Get(ast.InternedTerm(key))
		if child == nil {
			return nil
		}
		value = child.Value
	}
	return value
}

// Identity names the object.
func (d *Document) Identity() result.Object {
	if d.Object == nil {
		return d.About
	}
	return result.Object{
		APIVersion: d.Text("apiVersion"),
		Kind:       d.Text("kind"),
		Namespace:  d.Text("metadata", "namespace"),
		Name:       d.Text("metadata", "name"),
	}
}

// Group gives the API group, which is empty for the core one.
func (d *Document) Group() string {
	if group, _, found := strings.Cut(d.Text("apiVersion"), "/"); found {
		return group
	}
	return ""
}

// Namespace gives the namespace that the object goes to if its kind has one, or "" where that is not known.
func (d *Document) Namespace() string {
	return cmp.Or(d.Text("metadata", "namespace"), d.Delivery.Namespace)
}

// AddProblem notes a problem at a field of a document that has not been handed on yet.
func (d *Document) AddProblem(path Path, cause, detail string) {
	d.Problems = append(d.Problems, Problem{Cause: cause, Detail: detail, Path: path, At: d.Locate(path)})
}

// Fault gives a document that stands only for a problem at a field of this one.
func (d *Document) Fault(path Path, cause, detail string) *Document {
	fault := *d
	fault.Object, fault.About, fault.Problems, fault.Variants = nil, d.Identity(), nil, nil
	fault.AddProblem(path, cause, d.Redact(detail))
	return &fault
}

// With gives a copy of the document that has another object, and the same positions.
func (d *Document) With(object ast.Object) *Document {
	changed := *d
	changed.Object = object
	return &changed
}
