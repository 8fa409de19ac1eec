package schema

import (
	"slices"
	"strings"
	"sync"

	"github.com/google/cel-go/cel"
	celast "github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/overloads"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	schemacel "k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	apiservercel "k8s.io/apiserver/pkg/cel"
	"k8s.io/apiserver/pkg/cel/environment"
	"k8s.io/apiserver/pkg/cel/library"
)

// baseEnvironment has every library of every release, so that a rule is compiled once for all targets.
// What the rule uses is a fact, and the rules know which release first takes it.
var baseEnvironment = sync.OnceValue(func() *cel.Env {
	all := environment.MustBaseEnvSet(environment.DefaultCompatibilityVersion()).StoredExpressionsEnv()
	return must(all.Extend(cel.EnableMacroCallTracking()))
})

// selfTypeName cannot be spelled in a rule, like the server's random one.
const selfTypeName = "<object>"

// scope is the environment of the rules of one node.
type scope struct {
	env  *cel.Env
	self *apiservercel.DeclType
}

func (n *ruleNode) scope(optionalOldSelf bool) *scope {
	return n.scopes.get(optionalOldSelf, func() *scope {
		base, self := baseEnvironment(), n.declared().MaybeAssignTypeName(selfTypeName)
		oldSelf := self.CelType()
		if optionalOldSelf {
			oldSelf = cel.OptionalType(oldSelf)
		}
		provider := apiservercel.NewDeclTypeProvider(self)
		provider.SetRecognizeKeywordAsFieldName(true)
		options := append(must(provider.EnvOptions(base.CELTypeProvider())),
			cel.Variable(schemacel.ScopedVarName, self.CelType()), cel.Variable(schemacel.OldScopedVarName, oldSelf))
		return &scope{env: must(base.Extend(options...)), self: self}
	})
}

// ruleKey names a rule of a node, and the type of oldSelf that it is compiled with.
type ruleKey struct {
	index           int
	optionalOldSelf bool
}

// compiledRule is an entry of x-kubernetes-validations. An expression that is blank is nil.
type compiledRule struct {
	apiextensionsv1.ValidationRule
	optionalOldSelf    bool
	condition, message *expression
}

// rule compiles a rule as the dialect stores it. The node must have a type.
func (n *ruleNode) rule(index int, d celDialect) *compiledRule {
	source := n.schema.XValidations[index]
	key := ruleKey{index, d.optionalOldSelf && source.OptionalOldSelf != nil && *source.OptionalOldSelf}
	return n.compiled.get(key, func() *compiledRule {
		scope := n.scope(key.optionalOldSelf)
		return &compiledRule{
			ValidationRule:  source,
			optionalOldSelf: key.optionalOldSelf,
			condition:       scope.compile(source.Rule, cel.BoolType),
			message:         scope.compile(source.MessageExpression, cel.StringType),
		}
	})
}

// expression is a compiled rule or message. If it has a problem, it has nothing else.
type expression struct {
	problem *problem

	env         *cel.Env
	checked     *cel.Ast
	features    []string
	usesOldSelf bool
	program     func() (cel.Program, error)
}

func (e *expression) compiles() bool {
	return e != nil && e.problem == nil
}

// problem is why an expression does not compile.
type problem struct {
	// Cause is "syntax", "check", "result" (Detail is the type that it gives), "constant", "untyped" or causeIntricate.
	Cause  string `json:"cause"`
	Detail string `json:"detail,omitempty"`
	// Near is the text of the expression from the place of the problem on.
	Near string `json:"near,omitempty"`
	// Field is one that is selected and not declared. Declared then lists the names that can be seen from self.
	Field    string   `json:"field,omitempty"`
	Declared []string `json:"declared,omitempty"`
}

func (s *scope) compile(text string, want *cel.Type) *expression {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	parsed, issues := s.env.Parse(text)
	if issues.Err() != nil {
		return &expression{problem: s.firstProblem("syntax", text, issues)}
	}
	if computedKeys(parsed.NativeRep()) > mostComputedKeys {
		return &expression{problem: &problem{Cause: causeIntricate}}
	}
	checked, issues := s.env.Check(parsed)
	if issues.Err() != nil {
		return &expression{problem: s.firstProblem("check", text, issues)}
	}
	if !checked.OutputType().IsExactType(want) {
		return &expression{problem: &problem{Cause: "result", Detail: cel.FormatCELType(checked.OutputType())}}
	}

	e := &expression{env: s.env, checked: checked}
	e.features, e.usesOldSelf = featuresOf(checked.NativeRep())
	e.program = sync.OnceValues(func() (cel.Program, error) {
		return s.env.Program(checked,
			cel.CostLimit(celconfig.PerCallLimit), cel.CostTracking(&library.CostEstimator{}),
			cel.InterruptCheckFrequency(celconfig.CheckFrequency))
	})
	// Most rules are never run. Their programs are built only where that can fail.
	if slices.ContainsFunc(e.features, foldsConstants) {
		if _, err := e.program(); err != nil {
			return &expression{problem: &problem{Cause: "constant", Detail: err.Error()}}
		}
	}
	return e
}

// Each map literal with a computed key can double the size of a type, and the checker has no limit of its own:
// thirty of them fill all memory. An expression with more than these is not compiled.
const (
	mostComputedKeys = 10
	causeIntricate   = "intricate"
)

func computedKeys(parsed *celast.AST) (count int) {
	computed := func(entry celast.EntryExpr) bool { return entry.AsMapEntry().Key().Kind() != celast.LiteralKind }
	celast.PostOrderVisit(parsed.Expr(), celast.NewExprVisitor(func(e celast.Expr) {
		if e.Kind() == celast.MapKind && slices.ContainsFunc(e.AsMap().Entries(), computed) {
			count++
		}
	}))
	return count
}

// foldsConstants says whether building a program evaluates the function's constant arguments.
func foldsConstants(function string) bool {
	return overloads.IsTypeConversionFunction(function) || function == overloads.Matches || function == "find" || function == "findAll"
}

// firstProblem describes the first error alone, as those after it mostly follow from it.
func (s *scope) firstProblem(cause, text string, issues *cel.Issues) *problem {
	first := slices.MinFunc(issues.Errors(), func(a, b *cel.Error) int {
		return slices.Compare([]int{a.Location.Line(), a.Location.Column()}, []int{b.Location.Line(), b.Location.Column()})
	})
	detail, _, _ := strings.Cut(strings.TrimPrefix(first.Message, "Syntax error: "), " expecting {")
	found := &problem{Cause: cause, Detail: strings.TrimSuffix(detail, " (in container '')")}

	if lines, line := strings.Split(text, "\n"), first.Location.Line(); line >= 1 && line <= len(lines) {
		const shown = 30
		runes := []rune(lines[line-1])
		start := min(max(first.Location.Column(), 0), len(runes))
		found.Near = string(runes[start:min(start+shown, len(runes))])
	}
	if name, ok := strings.CutPrefix(first.Message, "undefined field '"); ok {
		found.Field = strings.TrimSuffix(name, "'")
		names := map[string]bool{}
		for _, declared := range apiservercel.FieldTypeMap(selfTypeName, s.self) {
			for name := range declared.Fields {
				names[name] = true
			}
		}
		found.Declared = sortedKeys(names)
	}
	return found
}
