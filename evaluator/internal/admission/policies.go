package admission

import (
	"bytes"
	"cmp"
	"context"
	"iter"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/google/cel-go/common/types"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	apiadmission "k8s.io/apiserver/pkg/admission"
	plugincel "k8s.io/apiserver/pkg/admission/plugin/cel"
	"k8s.io/apiserver/pkg/admission/plugin/policy/mutating/patch"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/apply"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/secret"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
)

type policyKey struct {
	policy *manifest.Document
	minor  int
}

// bound is a policy under one binding that matches a subject.
type bound struct {
	*compiled
	source  *manifest.Document
	binding admissionv1.ValidatingAdmissionPolicyBindingSpec
	// doubt says what is not known that could spare the subject.
	doubt string
}

type binding struct {
	Spec admissionv1.ValidatingAdmissionPolicyBindingSpec `json:"spec"`
}

// boundTo gives the policies of a kind that hold for a subject. A server exempts policies and bindings themselves.
func (v *review) boundTo(s *subject, kind string) (all []bound) {
	isServed := func(d *manifest.Document) bool {
		api := v.Target.APIOf(d)
		return api != nil && api.State == target.Served
	}
	bindings := v.objects(kind+"Binding", "")
	if len(bindings) == 0 || s.kind.Group == admissionv1.GroupName && strings.Contains(s.kind.Kind, "AdmissionPolicy") {
		return nil
	}
	policies := map[string]*manifest.Document{}
	for _, d := range v.objects(kind, "") {
		policies[d.Text("metadata", "name")] = d
	}
	for _, d := range bindings {
		source := policies[d.Text("spec", "policyName")]
		if source == nil || !isServed(source) || !isServed(d) {
			continue
		}
		spec, b := decoded[struct {
			Spec policySpec `json:"spec"`
		}](v.Reviewer, source), decoded[binding](v.Reviewer, d)
		if spec == nil || b == nil || spec.Spec.MatchConstraints == nil || len(spec.Spec.MatchConstraints.ResourceRules) == 0 {
			continue
		}
		byPolicy, isCertain := v.matches(spec.Spec.MatchConstraints, s)
		byBinding, isAlsoCertain := v.matches(b.Spec.MatchResources, s)
		if !byPolicy || !byBinding {
			continue
		}
		once, _ := v.policies.LoadOrStore(policyKey{source, v.Target.Minor}, sync.OnceValue(func() *compiled { return compile(spec.Spec, v.Target) }))
		get, _ := once.(func() *compiled)
		one := bound{compiled: get(), source: source, binding: b.Spec}
		if !isCertain || !isAlsoCertain {
			one.doubt = "the labels of the Namespace " + v.namespace + " are not in the tree"
		}
		if len(one.faults) == 0 {
			all = append(all, one)
		}
	}
	return all
}

// decoded is decodeDocument for one that many requests read. It is nil if the document does not decode.
func decoded[T any](r *Reviewer, d *manifest.Document) *T {
	known, isKnown := r.policies.Load(d)
	if !isKnown {
		typed, decodes := decodeDocument[T](d)
		if !decodes {
			typed = nil
		}
		known, _ = r.policies.LoadOrStore(d, typed)
	}
	typed, _ := known.(*T)
	return typed
}

// parameters gives the objects that a binding passes to its policy: one that is nil if it takes none.
func (v *review) parameters(b bound) (all []runtime.Object) {
	ref := b.binding.ParamRef
	if b.ParamKind == nil || ref == nil {
		return []runtime.Object{nil}
	}
	candidates := v.objects(b.ParamKind.Kind, cmp.Or(ref.Namespace, v.namespace))
	if len(candidates) == 0 && ref.Namespace == "" {
		candidates = v.objects(b.ParamKind.Kind, "")
	}
	for _, d := range candidates {
		object := &unstructured.Unstructured{Object: d.Unstructured()}
		if ref.Selector == nil && object.GetName() == ref.Name || ref.Selector != nil && selects(ref.Selector, object.GetLabels()) {
			all = append(all, object)
		}
	}
	return all
}

// evaluation is one run of a policy.
type evaluation struct {
	bound
	attributes *apiadmission.VersionedAttributes
	variables  plugincel.OptionalVariableBindings
	namespace  *corev1.Namespace
}

// evaluations gives a run for each parameter of each policy of a kind. What cannot be run leaves the object unchecked.
func (v *review) evaluations(s *subject, kind string) iter.Seq[evaluation] {
	return func(yield func(evaluation) bool) {
		for _, b := range v.boundTo(s, kind) {
			parameters := v.parameters(b)
			mayLack := b.binding.ParamRef != nil && reflect.DeepEqual(b.binding.ParamRef.ParameterNotFoundAction, new(admissionv1.AllowAction))
			switch {
			case b.needsUser:
				v.unchecked, parameters = nameOf(b.source)+" needs to know who applies it", nil
			case len(parameters) == 0 && !mayLack:
				v.unchecked = "the parameters of " + nameOf(b.source) + " are not in the tree"
			case v.declared == nil && v.namespace != "" && bytes.Contains(b.source.JSON(), []byte("namespaceObject")):
				b.doubt = "the Namespace " + v.namespace + " is not in the tree"
			}
			for _, parameter := range parameters {
				if !yield(evaluation{b, v.attributes(s), plugincel.OptionalVariableBindings{VersionedParams: parameter}, v.namespaceObject()}) {
					return
				}
			}
		}
	}
}

func (e evaluation) run(ctx context.Context, expressions plugincel.ConditionEvaluator) ([]plugincel.EvaluationResult, error) {
	a := e.attributes
	asked := plugincel.CreateAdmissionRequest(a.Attributes, metav1.GroupVersionResource(a.GetResource()), metav1.GroupVersionKind(a.GetKind()))
	results, _, err := expressions.ForInput(e.withVariables(ctx), a, asked, e.variables, e.namespace, celconfig.RuntimeCELCostBudget)
	return results, err
}

// applies runs the match conditions. One that is false wins over one that fails.
func (e evaluation) applies(ctx context.Context) (bool, error) {
	results, err := e.run(ctx, e.conditions)
	for _, result := range results {
		if result.EvalResult == types.False {
			return false, nil
		}
		err = cmp.Or(err, result.Error)
	}
	return err == nil, err
}

func (v *review) deny(e evaluation, s *subject, text, detail string) {
	actions := e.binding.ValidationActions
	denies := len(actions) == 0 || slices.Contains(actions, admissionv1.Deny)
	switch {
	case !denies && !slices.Contains(actions, admissionv1.Warn):
	case e.doubt != "":
		v.unchecked = nameOf(e.source) + " may deny it, but " + e.doubt
	default:
		v.object(policy, s.path(fieldRead(text)...), e.source, "%s", detail).Warns = !denies
	}
}

func (v *review) fail(e evaluation, s *subject, text string, err error) {
	if e.FailurePolicy == nil || *e.FailurePolicy == admissionv1.Fail {
		v.deny(e, s, text, "an expression fails on it: "+secret.Message(firstLine(err.Error()), string(e.source.JSON()), "no such key overload attribute resulted in error"))
	}
}

var firstField = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\bobject((?:\.\??\w+)+)(\()?`) })

// fieldRead gives the first field of the object that an expression names, which is the likeliest place of the fault.
func fieldRead(text string) (path []any) {
	if parts := firstField().FindStringSubmatch(text); parts != nil {
		keys := strings.Split(strings.ReplaceAll(parts[1][1:], "?", ""), ".")
		for _, key := range keys[:len(keys)-len(parts[2])] {
			path = append(path, key)
		}
	}
	return path
}

func (v *review) validate(ctx context.Context, s *subject) {
	for e := range v.evaluations(s, "ValidatingAdmissionPolicy") {
		applies, err := e.applies(ctx)
		var results []plugincel.EvaluationResult
		if applies {
			results, err = e.run(ctx, e.validations)
		}
		if err != nil {
			v.fail(e, s, "", err)
		}
		for i, result := range results {
			if validation := e.Validations[i]; result.Error != nil {
				v.fail(e, s, validation.Expression, result.Error)
			} else if result.EvalResult != types.True {
				v.deny(e, s, validation.Expression, cmp.Or(e.messageOf(ctx, i), validation.Message, "it fails "+strings.Join(strings.Fields(validation.Expression), " ")))
			}
		}
	}
}

// messageOf gives what a messageExpression says, unless it may repeat a Secret that is its parameter.
func (e evaluation) messageOf(ctx context.Context, i int) string {
	results, err := e.run(ctx, e.messages)
	if err != nil || results[i].Error != nil || e.ParamKind != nil && e.ParamKind.Kind == "Secret" {
		return ""
	}
	text, _ := results[i].EvalResult.Value().(string)
	return strings.TrimSpace(text)
}

func (v *review) mutate(ctx context.Context, s *subject) {
	for e := range v.evaluations(s, "MutatingAdmissionPolicy") {
		applies, err := e.applies(ctx)
		for i := 0; applies && err == nil && i < len(e.patchers); i++ {
			var patched runtime.Object
			patched, err = e.patchers[i].Patch(e.withVariables(ctx), patch.Request{
				MatchedResource: s.resource, VersionedAttributes: v.attributes(s), OptionalVariables: e.variables, Namespace: e.namespace,
				ObjectInterfaces: apiadmission.NewObjectInterfacesFromScheme(scheme.Scheme), TypeConverter: apply.TypeConverterFor(s.kind),
			}, celconfig.RuntimeCELCostBudget)
			if err == nil {
				var object map[string]any
				if object, err = runtime.DefaultUnstructuredConverter.ToUnstructured(patched); err == nil && v.model.Decode(runtime.DeepCopyJSON(object)) != nil {
					s.object = v.model.Decode(object)
				}
			}
		}
		// How a server merges a custom resource depends on a schema that is not used here.
		if err != nil {
			v.unchecked = nameOf(e.source) + " cannot be applied to it here"
		}
	}
}
