package admission

import (
	"cmp"
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/google/cel-go/cel"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	resourcev1 "k8s.io/api/resource/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/version"
	plugincel "k8s.io/apiserver/pkg/admission/plugin/cel"
	"k8s.io/apiserver/pkg/admission/plugin/policy/mutating/patch"
	"k8s.io/apiserver/pkg/cel/environment"
	dracel "k8s.io/dynamic-resource-allocation/cel"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
)

// expression is CEL of one kind, as the server's compiler takes it.
type expression struct {
	name, text string
	returns    []*cel.Type
}

func (e expression) GetName() string          { return e.name }
func (e expression) GetExpression() string    { return e.text }
func (e expression) ReturnTypes() []*cel.Type { return e.returns }

func condition(text string) expression {
	return expression{text: text, returns: []*cel.Type{cel.BoolType}}
}

func message(text string) expression {
	return expression{text: text, returns: []*cel.Type{cel.StringType}}
}

// policySpec is what validating and mutating policies have, in all their versions.
type policySpec struct {
	admissionv1.ValidatingAdmissionPolicySpec
	Mutations []admissionv1.Mutation `json:"mutations"`
}

// Fault is an expression that the server refuses.
type Fault struct {
	Path   []any  `json:"path"`
	Detail string `json:"detail"`
}

// compiled is a policy that is ready to run, unless it has faults.
type compiled struct {
	policySpec
	faults                            []Fault
	conditions, validations, messages plugincel.ConditionEvaluator
	patchers                          []patch.Patcher
	withVariables                     func(context.Context) plugincel.CompositionContext
	// needsUser says that an expression reads who asks, or what they may do.
	needsUser bool
}

var (
	readsUser = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b(authorizer|userInfo)\b`) })
	// environments holds the libraries that a new expression may use, by release.
	environments sync.Map
)

// environmentOf gives those of the release before the target's, to which a server must be able to go back.
func environmentOf(t *target.Target) *environment.EnvSet {
	once, _ := environments.LoadOrStore(t.Minor, sync.OnceValue(func() *environment.EnvSet {
		return environment.MustBaseEnvSet(version.MajorMinor(1, uint(max(t.Minor-1, 26)))) //nolint:gosec // It is small.
	}))
	set, _ := once.(func() *environment.EnvSet)
	return set()
}

func compile(spec policySpec, t *target.Target) *compiled {
	c := &compiled{policySpec: spec}
	compiler, err := plugincel.NewCompositedCompiler(environmentOf(t))
	if err != nil {
		c.faults = []Fault{{Path: []any{"spec"}, Detail: err.Error()}}
		return c
	}
	const mode = environment.NewExpressions
	usual := plugincel.OptionalVariableDeclarations{HasParams: spec.ParamKind != nil, HasAuthorizer: true}
	check := func(result plugincel.CompilationResult, path ...any) {
		text := result.ExpressionAccessor.GetExpression()
		c.needsUser = c.needsUser || readsUser().MatchString(text)
		// The tables refuse one that is empty.
		if result.Error != nil && strings.TrimSpace(text) != "" {
			c.faults = append(c.faults, Fault{Path: append([]any{"spec"}, path...), Detail: firstLine(result.Error.Detail)})
		}
	}
	// Match conditions come before the variables, and cannot read them.
	var conditions, validations, messages []plugincel.CompilationResult
	for i, one := range spec.MatchConditions {
		conditions = append(conditions, compiler.CompileCELExpression(condition(one.Expression), usual, mode))
		check(conditions[i], "matchConditions", i, "expression")
	}
	for i, one := range spec.Variables {
		check(compiler.CompileAndStoreVariable(expression{one.Name, one.Expression, []*cel.Type{cel.AnyType, cel.DynType}}, usual, mode), "variables", i, "expression")
	}
	for i, one := range spec.Validations {
		validations = append(validations, compiler.CompileCELExpression(condition(one.Expression), usual, mode))
		messages = append(messages, compiler.CompileCELExpression(message(cmp.Or(one.MessageExpression, `""`)), plugincel.OptionalVariableDeclarations{HasParams: usual.HasParams}, mode))
		check(validations[i], "validations", i, "expression")
		check(messages[i], "validations", i, "messageExpression")
	}
	for i, one := range spec.AuditAnnotations {
		needsUser := c.needsUser
		check(compiler.CompileCELExpression(expression{text: one.ValueExpression, returns: []*cel.Type{cel.StringType, cel.NullType}}, usual, mode), "auditAnnotations", i, "valueExpression")
		c.needsUser = needsUser
	}
	usual.HasPatchTypes = true
	for i, one := range spec.Mutations {
		var accessor plugincel.ExpressionAccessor
		field, patcher := "jsonPatch", patch.NewJSONPatcher
		switch {
		case one.JSONPatch != nil:
			accessor = &patch.JSONPatchCondition{Expression: one.JSONPatch.Expression}
		case one.ApplyConfiguration != nil:
			accessor, field, patcher = &patch.ApplyConfigurationCondition{Expression: one.ApplyConfiguration.Expression}, "applyConfiguration", patch.NewApplyConfigurationPatcher
		default:
			continue
		}
		check(compiler.CompileCELExpression(accessor, usual, mode), "mutations", i, field, "expression")
		c.patchers = append(c.patchers, patcher(compiler.CompileMutatingEvaluator(accessor, usual, mode)))
	}
	c.conditions, c.validations, c.messages = plugincel.NewCondition(conditions), plugincel.NewCondition(validations), plugincel.NewCondition(messages)
	c.withVariables = compiler.CreateContext
	return c
}

var errorStart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(compilation failed: )?ERROR: <input>:`) })

// firstLine leaves out the copy of the expression that follows a compiler's message.
func firstLine(detail string) string {
	line, _, _ := strings.Cut(errorStart().ReplaceAllString(detail, "at "), "\n")
	return line
}

// Faults compiles the expressions of an admission policy, a webhook or a device's selectors.
func Faults(d *manifest.Document, t *target.Target) (faults []Fault) {
	switch kind := d.Text("kind"); {
	case d.Group() == "resource.k8s.io":
		findSelectors(manifest.Native(manifest.ValueAt(d.Object, "spec")), []any{"spec"}, &faults)
	case d.Group() != admissionv1.GroupName:
	case strings.HasSuffix(kind, "AdmissionPolicy"):
		if p, decodes := decodeDocument[struct {
			Spec policySpec `json:"spec"`
		}](d); decodes {
			return compile(p.Spec, t).faults
		}
	case strings.HasSuffix(kind, "WebhookConfiguration") && t.Gates["AdmissionWebhookMatchConditions"]:
		configuration, _ := decodeDocument[admissionv1.ValidatingWebhookConfiguration](d)
		for i, webhook := range configuration.Webhooks {
			if len(webhook.MatchConditions) == 0 {
				continue
			}
			var spec policySpec
			spec.MatchConditions = webhook.MatchConditions
			for _, fault := range compile(spec, t).faults {
				faults = append(faults, Fault{append([]any{"webhooks", i}, fault.Path[1:]...), fault.Detail})
			}
		}
	}
	return faults
}

func findSelectors(value any, at []any, faults *[]Fault) {
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			findSelectors(item, append(at, i), faults)
		}
	case map[string]any:
		text, _, _ := unstructured.NestedString(value, "cel", "expression")
		if text != "" && len(at) > 1 && at[len(at)-2] == "selectors" {
			result := dracel.GetCompiler(dracel.Features{EnableConsumableCapacity: true}).CompileCELExpression(text, dracel.Options{})
			if path := slices.Concat(at, []any{"cel", "expression"}); result.Error != nil {
				*faults = append(*faults, Fault{path, firstLine(result.Error.Detail)})
			} else if result.MaxCost > resourcev1.CELSelectorExpressionMaxCost {
				*faults = append(*faults, Fault{path, "its estimated cost is above the limit"})
			}
		}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if key != "parameters" {
				findSelectors(value[key], append(at, key), faults)
			}
		}
	}
}
