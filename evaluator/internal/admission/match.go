package admission

import (
	"bytes"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	apiadmission "k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/admission/plugin/webhook/predicates/rules"
	"k8s.io/apiserver/pkg/authentication/user"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/index"
)

func (v *review) attributes(s *subject) *apiadmission.VersionedAttributes {
	operation, object := apiadmission.Create, &unstructured.Unstructured{Object: s.object}
	var old runtime.Object
	if s.old != nil {
		operation, old = apiadmission.Update, &unstructured.Unstructured{Object: s.old}
	}
	namespace := v.namespace
	if s.kind.Kind == "Namespace" {
		namespace = object.GetName()
	}
	return &apiadmission.VersionedAttributes{
		Attributes:      apiadmission.NewAttributesRecord(object, old, s.kind, namespace, object.GetName(), s.resource, "", operation, nil, false, &user.DefaultInfo{}),
		VersionedObject: apiadmission.NewLazyObject(object), VersionedOldObject: apiadmission.NewLazyObject(old), VersionedKind: s.kind,
	}
}

// matches reports whether a subject is among the resources, and whether that is certain: the labels of a Namespace that
// the tree lacks are not known. Without rules, any resource is.
func (v *review) matches(m *admissionv1.MatchResources, s *subject) (matches, isCertain bool) {
	if m == nil {
		return true, true
	}
	attributes := v.attributes(s)
	names := func(named admissionv1.NamedRuleWithOperations) bool {
		return (&rules.Matcher{Rule: named.RuleWithOperations, Attr: attributes}).Matches() &&
			(len(named.ResourceNames) == 0 || slices.Contains(named.ResourceNames, attributes.GetName()))
	}
	labelsOf := func(object map[string]any) labels.Set {
		return (&unstructured.Unstructured{Object: object}).GetLabels()
	}
	if len(m.ResourceRules) > 0 && !slices.ContainsFunc(m.ResourceRules, names) || slices.ContainsFunc(m.ExcludeResourceRules, names) ||
		!selects(m.ObjectSelector, labelsOf(s.object)) && (s.old == nil || !selects(m.ObjectSelector, labelsOf(s.old))) {
		return false, true
	}
	switch selector := m.NamespaceSelector; {
	case s.kind.Kind == "Namespace":
		return selects(selector, labels.Merge(labelsOf(s.object), labels.Set{corev1.LabelMetadataName: attributes.GetName()})), true
	case !s.namespaced || selector == nil:
		return true, true
	case v.declared != nil && !v.isAmbiguous:
		return selects(selector, v.namespaceObject().Labels), true
	default:
		byName := &metav1.LabelSelector{MatchExpressions: slices.DeleteFunc(slices.Clone(selector.MatchExpressions), func(r metav1.LabelSelectorRequirement) bool {
			return r.Key != corev1.LabelMetadataName
		})}
		if name, isNamed := selector.MatchLabels[corev1.LabelMetadataName]; isNamed {
			byName.MatchLabels = labels.Set{corev1.LabelMetadataName: name}
		}
		isCertain = len(byName.MatchLabels)+len(byName.MatchExpressions) == len(selector.MatchLabels)+len(selector.MatchExpressions)
		return selects(byName, labels.Set{corev1.LabelMetadataName: v.namespace}), isCertain
	}
}

func selects(selector *metav1.LabelSelector, set labels.Set) bool {
	if selector == nil {
		return true
	}
	parsed, err := metav1.LabelSelectorAsSelector(selector)
	return err == nil && parsed.Matches(set)
}

// mutatorOf names a webhook or a policy engine of the tree that may change the subject, or "".
func (v *review) mutatorOf(s *subject) string {
	for _, d := range v.objects(index.Mutator, "") {
		if d.Text("kind") != "MutatingWebhookConfiguration" {
			// Engines name kinds or resources, each in a field of its own.
			text := d.JSON()
			for _, word := range []string{s.kind.Kind + `"`, `"` + s.resource.Resource + `"`, `"kinds":["*"]`} {
				if bytes.Contains(text, []byte(word)) && (d.Namespace() == "" || d.Namespace() == v.namespace) {
					return nameOf(d)
				}
			}
			continue
		}
		configuration, _ := decodeDocument[admissionv1.MutatingWebhookConfiguration](d)
		for _, webhook := range configuration.Webhooks {
			m := &admissionv1.MatchResources{NamespaceSelector: webhook.NamespaceSelector, ObjectSelector: webhook.ObjectSelector}
			for _, rule := range webhook.Rules {
				m.ResourceRules = append(m.ResourceRules, admissionv1.NamedRuleWithOperations{RuleWithOperations: rule})
			}
			if matches, _ := v.matches(m, s); matches && len(webhook.Rules) > 0 {
				return nameOf(d)
			}
		}
	}
	return ""
}
