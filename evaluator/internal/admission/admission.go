// Package admission tells what the admission plugins of a cluster make of an object, from the Namespaces, limits,
// quotas and policies that the cluster is given. It leaves words and verdicts to the rules.
package admission

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/apply"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/config"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/index"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/request"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
)

// Reviewer is safe for concurrent use.
type Reviewer struct {
	Index    *index.Index
	Settings config.PodSecurity

	// policies holds each one compiled, by policyKey, and each policy and binding decoded, by its document.
	policies sync.Map
}

// The plugins.
const (
	podSecurity = "pod-security"
	limitRange  = "limit-range"
	quota       = "quota"
	policy      = "policy"
)

// Objection is one plugin's objection to an object, or to what a workload makes.
type Objection struct {
	Plugin string `json:"plugin"`
	Path   []any  `json:"path"`
	Detail string `json:"detail"`
	// Source names the object that it follows from, and where that is.
	Source string `json:"source"`
	// Warns says that the server only warns. Of is "pods" or "claims" where it is those that are refused.
	Warns bool   `json:"warns,omitempty"`
	Of    string `json:"of,omitempty"`
	// Mutator names something that may change the object first.
	Mutator string `json:"mutator,omitempty"`
	// Apart says that the tree leaves open whether the source is in force when and where the object is applied.
	Apart bool `json:"apart,omitempty"`
}

// review is the work on one request.
type review struct {
	*Reviewer
	request.Request
	model *apply.Model
	// namespace is the name of the object's, and declared the Namespace itself, if the tree has it.
	namespace string
	declared  *manifest.Document
	// others are the Namespaces of that name which are meant for other clusters.
	others []*manifest.Document
	// isAmbiguous says that a copy of the Namespace with other labels is as near.
	isAmbiguous bool

	objections []Objection
	unchecked  string
}

// subject is an object as a plugin sees it: the request's own, or one that its controller creates.
type subject struct {
	object, old map[string]any
	resource    schema.GroupVersionResource
	kind        schema.GroupVersionKind
	namespaced  bool
	// at leads to the part of the request's object that it is made from.
	at []any
	of string
	// copies is how many the controller makes.
	copies int64
}

func (s *subject) path(steps ...any) []any {
	return append(append([]any{}, s.at...), steps...)
}

// Review gives the objections to a request, and why it could not be judged in full, if so. api describes its kind.
func (r *Reviewer) Review(ctx context.Context, asked request.Request, api target.API, model *apply.Model) (objections []Objection, unchecked string) {
	v := &review{Reviewer: r, Request: asked, model: model}
	if api.Namespaced {
		v.namespace = cmp.Or(asked.Object.Namespace(), "default")
	} else if asked.Object.Text("kind") == "Namespace" {
		v.checkLabels()
	}
	hasPolicies := len(v.objects("ValidatingAdmissionPolicyBinding", "")) > 0
	v.findNamespace()
	if !hasPolicies && (!api.Namespaced || !v.isGuarded() && len(v.objects("LimitRange", v.namespace))+len(v.objects("ResourceQuota", v.namespace)) == 0) {
		return v.objections, v.unchecked
	}

	own := v.ownSubject(api)
	if own == nil {
		return nil, ""
	}
	v.admit(ctx, own, "")
	for _, made := range v.madeBy(own) {
		v.admit(ctx, made, v.mutatorOf(own))
	}
	return v.objections, v.unchecked
}

// admit runs the plugins in a server's order: first those that change an object, and then those that judge it.
func (v *review) admit(ctx context.Context, s *subject, mutator string) {
	first := len(v.objections)
	isPod, isNew := s.kind == corev1.SchemeGroupVersion.WithKind("Pod"), s.old == nil
	if isPod && isNew {
		v.fillLimits(s)
	}
	v.mutate(ctx, s)
	if pod, decodes := decode[corev1.Pod](s.object, isPod); decodes {
		if v.checkPodSecurity(s, pod); isNew {
			v.checkPodLimits(s, pod)
			v.checkPodQuotas(s, pod)
		}
	} else if claim, decodes := decode[corev1.PersistentVolumeClaim](s.object, s.kind.Kind == "PersistentVolumeClaim"); decodes {
		v.checkClaimLimits(s, claim)
		v.checkQuotas(s, claimUsage(claim), nil)
	} else if isNew {
		v.checkQuotas(s, objectUsage(s), nil)
	}
	v.validate(ctx, s)
	for i := first; i < len(v.objections); i++ {
		v.objections[i].Of, v.objections[i].Mutator = s.of, cmp.Or(mutator, v.mutatorOf(s))
	}
}

func (v *review) object(plugin string, path []any, source *manifest.Document, detail string, arguments ...any) *Objection {
	v.objections = append(v.objections, Objection{Plugin: plugin, Path: path, Source: nameOf(source), Detail: fmt.Sprintf(detail, arguments...), Apart: v.mayBeApart(source)})
	return &v.objections[len(v.objections)-1]
}

func nameOf(d *manifest.Document) string {
	switch {
	case d == nil:
		return "the cluster's default"
	case d.File == "":
		return d.Text("kind") + " " + d.Text("metadata", "name")
	}
	return fmt.Sprintf("%s %s (%s:%d)", d.Text("kind"), d.Text("metadata", "name"), d.File, d.Line)
}

// decode gives an object in its Go type, if it is of that kind and its values have the right types.
func decode[T any](object map[string]any, isOfKind bool) (*T, bool) {
	if !isOfKind {
		return nil, false
	}
	var typed T
	text, err := json.Marshal(object)
	return &typed, err == nil && utiljson.Unmarshal(text, &typed) == nil
}

func decodeDocument[T any](d *manifest.Document) (*T, bool) {
	return decode[T](d.Unstructured(), true)
}

func (v *review) ownSubject(api target.API) *subject {
	kind := schema.FromAPIVersionAndKind(v.Object.Text("apiVersion"), v.Object.Text("kind"))
	s := &subject{kind: kind, resource: kind.GroupVersion().WithResource(api.Plural), namespaced: api.Namespaced, copies: 1}
	stored := func(d *manifest.Document) map[string]any {
		object := v.model.Decode(d.Unstructured())
		if crds := v.Index.CRDs(d, v.Cluster, v.Target); len(crds) > 0 && object != nil {
			crds[0].Definition.Default(object, v.Target)
		}
		if api.Namespaced && object != nil {
			_ = unstructured.SetNestedField(object, v.namespace, "metadata", "namespace") // The rules report metadata that is no map.
		}
		return object
	}
	if s.object = stored(v.Object); s.object == nil {
		return nil
	}
	if v.Old != nil {
		s.old = stored(v.Old)
	}
	return s
}

// templates leads to the template of each kind that makes pods.
var templates = map[schema.GroupKind][]string{
	{Group: "apps", Kind: "Deployment"}: {"spec", "template"}, {Group: "extensions", Kind: "Deployment"}: {"spec", "template"},
	{Group: "apps", Kind: "DaemonSet"}: {"spec", "template"}, {Group: "extensions", Kind: "DaemonSet"}: {"spec", "template"},
	{Group: "apps", Kind: "ReplicaSet"}: {"spec", "template"}, {Group: "apps", Kind: "StatefulSet"}: {"spec", "template"},
	{Group: "batch", Kind: "Job"}: {"spec", "template"}, {Group: "batch", Kind: "CronJob"}: {"spec", "jobTemplate", "spec", "template"},
	{Kind: "ReplicationController"}: {"spec", "template"}, {Group: "apps.openshift.io", Kind: "DeploymentConfig"}: {"spec", "template"},
}

// madeBy gives the pod and the claims that a workload's controller creates.
func (v *review) madeBy(workload *subject) (made []*subject) {
	keys := templates[workload.kind.GroupKind()]
	template, found, _ := unstructured.NestedMap(workload.object, keys...)
	if keys == nil || !found {
		return nil
	}
	name := v.Object.Text("metadata", "name")
	copies, isStated, _ := unstructured.NestedInt64(workload.object, "spec", "replicas")
	if !isStated {
		copies = 1
	}
	add := func(kind, resource, of string, object map[string]any, at ...any) {
		one := unstructured.Unstructured{Object: object}
		one.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind(kind))
		one.SetNamespace(v.namespace)
		one.SetName(name + "-0")
		one.SetOwnerReferences([]metav1.OwnerReference{{APIVersion: v.Object.Text("apiVersion"), Kind: ownerKind(workload.kind.Kind), Name: name, Controller: new(true)}})
		if decoded := v.model.Decode(one.Object); decoded != nil {
			made = append(made, &subject{
				object: decoded, kind: one.GroupVersionKind(), resource: corev1.SchemeGroupVersion.WithResource(resource),
				namespaced: true, at: at, of: of, copies: max(copies, 1),
			})
		}
	}
	if account, _, _ := unstructured.NestedString(template, "spec", "serviceAccountName"); account == "" {
		_ = unstructured.SetNestedField(template, "default", "spec", "serviceAccountName") // Its type is right: it has been decoded.
	}
	var at []any
	for _, key := range keys {
		at = append(at, key)
	}
	add("Pod", "pods", "pods", template, at...)
	claims, _, _ := unstructured.NestedSlice(workload.object, "spec", "volumeClaimTemplates")
	for i, claim := range claims {
		if object, isMap := claim.(map[string]any); isMap {
			add("PersistentVolumeClaim", "persistentvolumeclaims", "claims", object, "spec", "volumeClaimTemplates", i)
		}
	}
	return made
}

// ownerKind gives the kind that owns the pods of a workload.
func ownerKind(kind string) string {
	return cmp.Or(map[string]string{"Deployment": "ReplicaSet", "CronJob": "Job", "DeploymentConfig": "ReplicationController"}[kind], kind)
}
