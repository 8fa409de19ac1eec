package cluster

import (
	"context"
	"encoding/json"
	"slices"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
)

const admissionGroup = "admissionregistration.k8s.io"

// admissionKinds are those that admission reads when it judges others.
var admissionKinds = []schema.GroupKind{
	{Kind: "Namespace"},
	{Kind: "LimitRange"},
	{Kind: "ResourceQuota"},
	{Group: admissionGroup, Kind: "ValidatingAdmissionPolicy"},
	{Group: admissionGroup, Kind: "ValidatingAdmissionPolicyBinding"},
	{Group: admissionGroup, Kind: "MutatingAdmissionPolicy"},
	{Group: admissionGroup, Kind: "MutatingAdmissionPolicyBinding"},
	{Group: admissionGroup, Kind: "MutatingWebhookConfiguration"},
}

// admission reads those objects, and the parameters that bindings ask for, unless these are Secrets.
// It gives all of them or none, since a limit without the webhook that meets it would raise false alarms.
func (c *Cluster) admission(ctx context.Context, resources []resource, namespace string) (texts []json.RawMessage, _ error) {
	found, err := c.listKinds(ctx, resources, namespace, admissionKinds)
	if err != nil {
		return nil, err
	}
	parameterKinds := map[string]schema.GroupKind{}
	for _, o := range found {
		if kind := schema.FromAPIVersionAndKind(specText(o, "paramKind", "apiVersion"), specText(o, "paramKind", "kind")); kind.Kind != "" && kind.Kind != "Secret" {
			parameterKinds[o.GetKind()+"Binding/"+o.GetName()] = kind.GroupKind()
		}
	}
	listed := map[schema.GroupKind][]object{}
	for _, binding := range slices.Clone(found) {
		kind, hasParameters := parameterKinds[binding.GetKind()+"/"+specText(binding, "policyName")]
		if _, isListed := listed[kind]; hasParameters && !isListed {
			if listed[kind], err = c.listKinds(ctx, resources, "", []schema.GroupKind{kind}); err != nil {
				return nil, err
			}
		}
		for _, parameter := range listed[kind] {
			if isParameterOf(binding, parameter) && !slices.Contains(found, parameter) {
				found = append(found, parameter)
			}
		}
	}
	for _, o := range found {
		o = WithoutBookkeeping(o)
		delete(o.Object, "status")
		// A webhook's address may hold a token.
		webhooks, _ := o.Object["webhooks"].([]any)
		for _, webhook := range webhooks {
			fields, _ := webhook.(map[string]any)
			delete(fields, "clientConfig")
		}
		text, err := json.Marshal(o.Object)
		if err != nil {
			return nil, err
		}
		texts = append(texts, text)
	}
	return texts, nil
}

func specText(o object, keys ...string) string {
	value, _, _ := unstructured.NestedString(o.Object, append([]string{"spec"}, keys...)...)
	return value
}

func isParameterOf(binding, parameter object) bool {
	var reference admissionregistrationv1.ParamRef
	fields, isStated, _ := unstructured.NestedMap(binding.Object, "spec", "paramRef")
	if !isStated || runtime.DefaultUnstructuredConverter.FromUnstructured(fields, &reference) != nil {
		return false
	}
	selector, err := metav1.LabelSelectorAsSelector(reference.Selector)
	isChosen := reference.Name == parameter.GetName() || err == nil && selector.Matches(labels.Set(parameter.GetLabels()))
	return isChosen && (reference.Namespace == "" || reference.Namespace == parameter.GetNamespace())
}

func (c *Cluster) listKinds(ctx context.Context, resources []resource, namespace string, kinds []schema.GroupKind) (found []object, _ error) {
	for _, r := range resources {
		within := ""
		if r.Namespaced {
			within = namespace
		}
		if !slices.Contains(kinds, schema.FromAPIVersionAndKind(r.apiVersion, r.Kind).GroupKind()) {
			continue
		}
		for page, err := range c.pages(ctx, r, within, nil) {
			if err != nil {
				return nil, err
			}
			found = append(found, page...)
		}
	}
	return found, nil
}

// Admission gives the objects that admission reads, or else a notice that says why there are none.
func (s *Scan) Admission(ctx context.Context) (build render.Build, notices []string, _ error) {
	texts, failure := s.cluster.admission(ctx, s.resources, s.namespace)
	if failure != nil {
		reason, err := s.cluster.uncheckedReason(ctx, failure)
		if err != nil {
			return build, nil, err
		}
		notices = []string{"some of the cluster's Namespaces, limits and admission policies are not used: " + reason}
	}
	build.Load = func(context.Context, render.Environment) (output render.Output, _ error) {
		for _, text := range texts {
			output.Documents = append(output.Documents, manifest.Parse("", 1, text)...)
		}
		return output, nil
	}
	return build, notices, nil
}
