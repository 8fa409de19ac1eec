package schema

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	celast "github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/overloads"
	"github.com/google/cel-go/common/types"
	schemacel "k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	apiservercel "k8s.io/apiserver/pkg/cel"
)

// The features of the language that are neither functions nor macros.
const (
	featureOptionalSyntax  = "optional syntax"
	featureMixedComparison = "mixed comparison"
	featureReservedWord    = "reserved word"
	featureGlobalMatches   = "global matches"
	featureOptionalOldSelf = "optionalOldSelf"
)

// featuresOf names what an expression uses beyond plain operators, sorted: functions by their names,
// macros as "name/arguments", and the features above.
func featuresOf(checked *celast.AST) (features []string, usesOldSelf bool) {
	for _, macro := range checked.SourceInfo().MacroCalls() {
		call := macro.AsCall()
		features = append(features, call.FunctionName()+"/"+strconv.Itoa(len(call.Args())))
	}
	celast.PostOrderVisit(checked.Expr(), celast.NewExprVisitor(func(e celast.Expr) {
		switch e.Kind() {
		case celast.IdentKind:
			usesOldSelf = usesOldSelf || e.AsIdent() == schemacel.OldScopedVarName
		case celast.SelectKind:
			if selects := e.AsSelect(); isReservedField(checked.GetType(selects.Operand().ID()), selects.FieldName()) {
				features = append(features, featureReservedWord)
			}
		case celast.CallKind:
			features = append(features, featuresOfCall(checked, e)...)
		default:
		}
	}))
	slices.Sort(features)
	return slices.Compact(features), usesOldSelf
}

func featuresOfCall(checked *celast.AST, e celast.Expr) []string {
	call := e.AsCall()
	switch name := call.FunctionName(); name {
	case operators.OptSelect:
		owner := checked.GetType(call.Args()[0].ID())
		if owner.Kind() == types.OpaqueKind && len(owner.Parameters()) == 1 {
			owner = owner.Parameters()[0] // the value of an optional
		}
		if field, _ := call.Args()[1].AsLiteral().(types.String); isReservedField(owner, string(field)) {
			return []string{featureOptionalSyntax, featureReservedWord}
		}
		return []string{featureOptionalSyntax}
	case operators.OptIndex:
		return []string{featureOptionalSyntax}
	case operators.Less, operators.LessEquals, operators.Greater, operators.GreaterEquals:
		left, right := checked.GetType(call.Args()[0].ID()).Kind(), checked.GetType(call.Args()[1].ID()).Kind()
		if left != right && isNumber(left) && isNumber(right) {
			return []string{featureMixedComparison}
		}
	case overloads.Matches:
		if !call.IsMemberFunction() {
			return []string{name, featureGlobalMatches}
		}
		return []string{name}
	default:
		if unicode.IsLetter(rune(name[0])) {
			return []string{name}
		}
	}
	return nil
}

func isNumber(kind types.Kind) bool {
	return kind == types.IntKind || kind == types.UintKind || kind == types.DoubleKind
}

// isReservedField says whether a field of an object is named by a bare word that once had to be written __word__.
func isReservedField(owner *types.Type, field string) bool {
	if owner.Kind() != types.StructKind || strings.Contains(field, "__") {
		return false
	}
	escaped, _ := apiservercel.Escape(field)
	return escaped != field
}
