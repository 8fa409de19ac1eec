package admission

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	podresources "k8s.io/component-helpers/resource"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
)

// checkPodQuotas finds the requests and limits that a quota makes compulsory, and pods that can never fit.
func (v *review) checkPodQuotas(s *subject, pod *corev1.Pod) {
	totals, usage := totalsOf(pod), objectUsage(s)
	for name, amount := range totals.Requests {
		usage[name], usage[corev1.DefaultResourceRequestsPrefix+name] = amount, amount
	}
	for name, amount := range totals.Limits {
		if !strings.Contains(string(name), "/") {
			usage["limits."+name] = amount
		}
	}
	v.checkQuotas(s, usage, pod)
}

func one(count int) resource.Quantity {
	return *resource.NewQuantity(int64(count), resource.DecimalSI)
}

// objectUsage gives what any object takes of a quota by being there.
func objectUsage(s *subject) corev1.ResourceList {
	usage := corev1.ResourceList{corev1.ResourceName("count/" + s.resource.GroupResource().String()): one(1)}
	if s.resource.Group == "" && slices.Contains([]string{"pods", "services", "configmaps", "secrets", "replicationcontrollers"}, s.resource.Resource) {
		usage[corev1.ResourceName(s.resource.Resource)] = one(1)
	}
	if service, decodes := decode[corev1.Service](s.object, s.resource.GroupResource() == corev1.Resource("services")); decodes {
		isBalancer, allocates := service.Spec.Type == corev1.ServiceTypeLoadBalancer, service.Spec.AllocateLoadBalancerNodePorts
		if isBalancer {
			usage[corev1.ResourceServicesLoadBalancers] = one(1)
		}
		if service.Spec.Type == corev1.ServiceTypeNodePort || isBalancer && (allocates == nil || *allocates) {
			usage[corev1.ResourceServicesNodePorts] = one(len(service.Spec.Ports))
		}
	}
	return usage
}

func claimUsage(claim *corev1.PersistentVolumeClaim) corev1.ResourceList {
	usage, prefixes := corev1.ResourceList{"count/persistentvolumeclaims": one(1)}, []string{""}
	if class := claim.Spec.StorageClassName; class != nil {
		prefixes = append(prefixes, *class+".storageclass.storage.k8s.io/")
	}
	for _, prefix := range prefixes {
		usage[corev1.ResourceName(prefix+"persistentvolumeclaims")] = one(1)
		usage[corev1.ResourceName(prefix+"requests.storage")] = claim.Spec.Resources.Requests[corev1.ResourceStorage]
	}
	return usage
}

// checkQuotas compares one object with the whole of each quota. What others use of it only a cluster knows.
// pod is nil for another kind, which no scope matches.
func (v *review) checkQuotas(s *subject, usage corev1.ResourceList, pod *corev1.Pod) {
	if !s.namespaced {
		return
	}
	for _, source := range v.objects("ResourceQuota", v.namespace) {
		stated, decodes := decodeDocument[corev1.ResourceQuota](source)
		if !decodes || !isInScope(stated.Spec, pod) {
			continue
		}
		for _, name := range namesIn(stated.Spec.Hard) {
			hard, amount := stated.Spec.Hard[name], usage[name]
			all := amount.DeepCopy()
			switch all.Mul(s.copies); {
			case pod != nil && v.checkCompulsory(s, pod, name, source):
			case amount.Cmp(hard) > 0:
				v.object(quota, s.path("spec"), source, "it takes %s of %s, and the whole quota is %s", &amount, name, &hard)
			case all.Cmp(hard) > 0:
				v.object(quota, []any{"spec", "replicas"}, source, "%d replicas take %s of %s, and the whole quota is %s", s.copies, &all, name, &hard)
			}
		}
	}
}

// checkCompulsory reports whether a container lacks a request or a limit that the quota counts.
func (v *review) checkCompulsory(s *subject, pod *corev1.Pod, counted corev1.ResourceName, source *manifest.Document) (lacks bool) {
	part, name, hasPart := strings.Cut(string(counted), ".")
	if !hasPart {
		part, name = "requests", part
	}
	if name != "cpu" && name != "memory" || podresources.IsPodLevelResourcesSet(pod) {
		return false
	}
	for at, container := range containers(pod) {
		stated, isPart := map[string]corev1.ResourceList{"requests": container.Resources.Requests, "limits": container.Resources.Limits}[part]
		if _, isStated := stated[corev1.ResourceName(name)]; isPart && !isStated {
			lacks = true
			v.object(quota, s.path(append(at, "resources", part, name)...), source, "the container %s sets no %s.%s, which a quota on it makes compulsory", container.Name, part, name)
		}
	}
	return lacks
}

func isInScope(spec corev1.ResourceQuotaSpec, pod *corev1.Pod) bool {
	var requirements []corev1.ScopedResourceSelectorRequirement
	for _, scope := range spec.Scopes {
		requirements = append(requirements, corev1.ScopedResourceSelectorRequirement{ScopeName: scope, Operator: corev1.ScopeSelectorOpExists})
	}
	if spec.ScopeSelector != nil {
		requirements = append(requirements, spec.ScopeSelector.MatchExpressions...)
	}
	return !slices.ContainsFunc(requirements, func(r corev1.ScopedResourceSelectorRequirement) bool { return pod == nil || !meets(pod, r) })
}

func meets(pod *corev1.Pod, r corev1.ScopedResourceSelectorRequirement) bool {
	totals, class := totalsOf(pod), pod.Spec.PriorityClassName
	isBestEffort := totals.Requests.Cpu().IsZero() && totals.Requests.Memory().IsZero() && totals.Limits.Cpu().IsZero() && totals.Limits.Memory().IsZero()
	switch r.ScopeName {
	case corev1.ResourceQuotaScopeTerminating, corev1.ResourceQuotaScopeNotTerminating:
		return (pod.Spec.ActiveDeadlineSeconds != nil) == (r.ScopeName == corev1.ResourceQuotaScopeTerminating)
	case corev1.ResourceQuotaScopeBestEffort, corev1.ResourceQuotaScopeNotBestEffort:
		return isBestEffort == (r.ScopeName == corev1.ResourceQuotaScopeBestEffort)
	case corev1.ResourceQuotaScopePriorityClass:
		return map[corev1.ScopeSelectorOperator]bool{
			corev1.ScopeSelectorOpExists: class != "", corev1.ScopeSelectorOpDoesNotExist: class == "",
			corev1.ScopeSelectorOpIn: slices.Contains(r.Values, class), corev1.ScopeSelectorOpNotIn: !slices.Contains(r.Values, class),
		}[r.Operator]
	default:
		return false
	}
}
