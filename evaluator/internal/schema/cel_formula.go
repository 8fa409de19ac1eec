package schema

import (
	"cmp"
	"regexp"
	"slices"

	celast "github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/overloads"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/parser"
	schemacel "k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	apiservercel "k8s.io/apiserver/pkg/cel"
)

// truth is the outcome of a condition.
type truth int8

const (
	isFalse truth = iota
	isTrue
	isError
)

func truthOf(holds bool) truth {
	if holds {
		return isTrue
	}
	return isFalse
}

// formula is a rule, taken apart at its logical operators. oldSelf is read as self, as for an object that does not change.
type formula struct {
	operator string
	operands []*formula
	atom     *atom // if there is no operator
}

// atom is a condition without logical operators at its top.
type atom struct {
	text string
	// tests names the field of self, if the atom is has() of it.
	tests string
	// reads names the fields of self that it uses. wholeSelf stands for any other use of self.
	reads []string
	// reflexive says that it compares a value with itself, and is true unless it cannot be read.
	reflexive bool
}

const wholeSelf = "."

// atoms holds each atom of some rules once, by its text.
type atoms map[string]*atom

func (all atoms) formula(tree *celast.AST, e celast.Expr) *formula {
	if e.Kind() == celast.CallKind {
		call := e.AsCall()
		name := call.FunctionName()
		logical := slices.Contains([]string{operators.LogicalAnd, operators.LogicalOr, operators.LogicalNot, operators.Conditional}, name)
		if name == operators.Equals || name == operators.NotEquals {
			logical = !slices.ContainsFunc(call.Args(), func(side celast.Expr) bool { return tree.GetType(side.ID()).Kind() != types.BoolKind })
		}
		if logical {
			f := &formula{operator: name}
			for _, operand := range call.Args() {
				f.operands = append(f.operands, all.formula(tree, operand))
			}
			return f
		}
	}
	text := textOf(tree, e)
	if all[text] == nil {
		all[text] = newAtom(tree, e, text)
	}
	return &formula{atom: all[text]}
}

func newAtom(tree *celast.AST, e celast.Expr, text string) *atom {
	a := &atom{text: text}
	selected := map[int64]string{}
	celast.PreOrderVisit(e, celast.NewExprVisitor(func(part celast.Expr) {
		if part.Kind() == celast.SelectKind && isSelf(part.AsSelect().Operand()) {
			selected[part.AsSelect().Operand().ID()] = fieldName(part.AsSelect().FieldName())
		} else if isSelf(part) {
			a.reads = append(a.reads, cmp.Or(selected[part.ID()], wholeSelf))
		}
	}))
	switch {
	case e.Kind() == celast.SelectKind && e.AsSelect().IsTestOnly() && isSelf(e.AsSelect().Operand()):
		a.tests = a.reads[0]
	case e.Kind() == celast.CallKind && slices.Contains([]string{operators.Equals, operators.LessEquals, operators.GreaterEquals}, e.AsCall().FunctionName()):
		sides := e.AsCall().Args()
		a.reflexive = textOf(tree, sides[0]) == textOf(tree, sides[1]) && isShallow(sides[0])
	}
	return a
}

var oldSelfOrString = regexp.MustCompile(`"(?:\\.|[^"\\])*"|\.?\boldSelf\b`)

// textOf prints an expression in one layout, with self for oldSelf.
func textOf(tree *celast.AST, e celast.Expr) string {
	return oldSelfOrString.ReplaceAllStringFunc(must(parser.Unparse(e, tree.SourceInfo())), func(word string) string {
		if word == schemacel.OldScopedVarName {
			return schemacel.ScopedVarName
		}
		return word
	})
}

func isSelf(e celast.Expr) bool {
	return e.Kind() == celast.IdentKind && (e.AsIdent() == schemacel.ScopedVarName || e.AsIdent() == schemacel.OldScopedVarName)
}

// isShallow says whether the expression is self, one of its fields, or the size of either.
func isShallow(e celast.Expr) bool {
	if e.Kind() == celast.CallKind && e.AsCall().FunctionName() == overloads.Size {
		if call := e.AsCall(); call.IsMemberFunction() {
			e = call.Target()
		} else {
			e = call.Args()[0]
		}
	}
	return isSelf(e) || e.Kind() == celast.SelectKind && isSelf(e.AsSelect().Operand())
}

func fieldName(escaped string) string {
	if name, ok := apiservercel.Unescape(escaped); ok {
		return name
	}
	return escaped
}

// freezes says whether the rule is self == oldSelf.
func freezes(e *expression) bool {
	root := e.checked.NativeRep().Expr()
	if root.Kind() != celast.CallKind || root.AsCall().FunctionName() != operators.Equals {
		return false
	}
	sides := root.AsCall().Args()
	return isSelf(sides[0]) && isSelf(sides[1]) && sides[0].AsIdent() != sides[1].AsIdent()
}

// truth follows CEL, in which && and || overlook an error if either side decides.
func (f *formula) truth(of func(*atom) truth) truth {
	if f.atom != nil {
		return of(f.atom)
	}
	values := make([]truth, len(f.operands))
	for i, operand := range f.operands {
		values[i] = operand.truth(of)
	}
	switch {
	case f.operator == operators.LogicalAnd && slices.Contains(values, isFalse):
		return isFalse
	case f.operator == operators.LogicalOr && slices.Contains(values, isTrue):
		return isTrue
	case f.operator == operators.Conditional && values[0] == isTrue:
		return values[1]
	case f.operator == operators.Conditional && values[0] == isFalse:
		return values[2]
	case slices.Contains(values, isError):
		return isError
	case f.operator == operators.LogicalNot:
		return truthOf(values[0] == isFalse)
	case f.operator == operators.Equals || f.operator == operators.NotEquals:
		return truthOf((values[0] == values[1]) == (f.operator == operators.Equals))
	default:
		return values[0]
	}
}
