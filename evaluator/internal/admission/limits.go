package admission

import (
	"iter"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/runtime"
	podresources "k8s.io/component-helpers/resource"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
)

// limits gives the items of one type in the namespace's LimitRanges, with the defaults that a server gives them.
func (v *review) limits(of corev1.LimitType) iter.Seq2[*manifest.Document, corev1.LimitRangeItem] {
	return func(yield func(*manifest.Document, corev1.LimitRangeItem) bool) {
		for _, d := range v.objects("LimitRange", v.namespace) {
			stated, decodes := decodeDocument[corev1.LimitRange](d)
			for i := 0; decodes && i < len(stated.Spec.Limits); i++ {
				item := stated.Spec.Limits[i]
				item.Default = completed(item.Default, item.Max)
				item.DefaultRequest = completed(completed(item.DefaultRequest, item.Default), item.Min)
				if item.Type == of && !yield(d, item) {
					return
				}
			}
		}
	}
}

func completed(own, defaults corev1.ResourceList) corev1.ResourceList {
	all := corev1.ResourceList{}
	maps.Copy(all, defaults)
	maps.Copy(all, own)
	return all
}

func namesIn(list corev1.ResourceList) []corev1.ResourceName {
	return slices.Sorted(maps.Keys(list))
}

// fillLimits gives a pod's containers the defaults. A default limit below a stated request makes the pod invalid.
func (v *review) fillLimits(s *subject) {
	for source, item := range v.limits(corev1.LimitTypeContainer) {
		pod, decodes := decode[corev1.Pod](s.object, true)
		if !decodes {
			return
		}
		for at, container := range containers(pod) {
			own := &container.Resources
			for _, name := range namesIn(item.Default) {
				request, limit := own.Requests[name], item.Default[name]
				if _, isStated := own.Limits[name]; !isStated && request.Cmp(limit) > 0 {
					v.object(limitRange, s.path(append(at, "resources", "requests", string(name))...), source,
						"the container %s requests %s of %s, more than the limit of %s that it gets by default", container.Name, &request, name, &limit)
				}
			}
			own.Limits, own.Requests = completed(own.Limits, item.Default), completed(own.Requests, item.DefaultRequest)
		}
		s.object, _ = runtime.DefaultUnstructuredConverter.ToUnstructured(pod) // Any Pod converts.
	}
}

func (v *review) checkPodLimits(s *subject, pod *corev1.Pod) {
	for source, item := range v.limits(corev1.LimitTypeContainer) {
		for at, container := range containers(pod) {
			v.checkBounds(source, item, s.path(append(at, "resources")...), "the container "+container.Name, container.Resources)
		}
	}
	for source, item := range v.limits(corev1.LimitTypePod) {
		totals := totalsOf(pod)
		for i := 0; v.Target.Minor < 27 && i < len(pod.Spec.Containers); i++ {
			// Until then a pod had no total for what one of its containers leaves out.
			own := pod.Spec.Containers[i].Resources
			maps.DeleteFunc(totals.Requests, func(name corev1.ResourceName, _ resource.Quantity) bool {
				return !slices.Contains(namesIn(own.Requests), name)
			})
			maps.DeleteFunc(totals.Limits, func(name corev1.ResourceName, _ resource.Quantity) bool {
				return !slices.Contains(namesIn(own.Limits), name)
			})
		}
		v.checkBounds(source, item, s.path("spec", "containers"), "the pod", totals)
	}
}

func totalsOf(pod *corev1.Pod) corev1.ResourceRequirements {
	return corev1.ResourceRequirements{
		Requests: podresources.PodRequests(pod, podresources.PodResourcesOptions{}), Limits: podresources.PodLimits(pod, podresources.PodResourcesOptions{}),
	}
}

func (v *review) checkClaimLimits(s *subject, claim *corev1.PersistentVolumeClaim) {
	for source, item := range v.limits(corev1.LimitTypePersistentVolumeClaim) {
		// Only its request counts.
		item.MaxLimitRequestRatio = nil
		requests := claim.Spec.Resources.Requests
		v.checkBounds(source, item, s.path("spec", "resources"), "the claim", corev1.ResourceRequirements{Requests: requests})
	}
}

// checkBounds holds requests and limits to an item's minimum, maximum and ratio. at leads to their parent.
func (v *review) checkBounds(source *manifest.Document, item corev1.LimitRangeItem, at []any, who string, own corev1.ResourceRequirements) {
	object := func(part string, name corev1.ResourceName, detail string, arguments ...any) {
		path := slices.Clone(at)
		if item.Type != corev1.LimitTypePod {
			path = append(path, part, string(name))
		}
		v.object(limitRange, path, source, who+" "+detail, arguments...)
	}
	for _, name := range namesIn(item.Min) {
		least, request := item.Min[name], own.Requests[name]
		if _, isStated := own.Requests[name]; !isStated {
			object("requests", name, "requests no %s, of which the minimum is %s", name, &least)
		} else if request.Cmp(least) < 0 {
			object("requests", name, "requests %s of %s, less than the minimum of %s", &request, name, &least)
		} else if limit, isLimited := own.Limits[name]; isLimited && limit.Cmp(least) < 0 {
			object("limits", name, "has a limit of %s on %s, less than the minimum of %s", &limit, name, &least)
		}
	}
	for _, name := range namesIn(item.Max) {
		most, request := item.Max[name], own.Requests[name]
		if limit, isStated := own.Limits[name]; !isStated && item.Type != corev1.LimitTypePersistentVolumeClaim {
			object("limits", name, "has no limit on %s, of which the maximum is %s", name, &most)
		} else if limit.Cmp(most) > 0 {
			object("limits", name, "has a limit of %s on %s, more than the maximum of %s", &limit, name, &most)
		} else if request.Cmp(most) > 0 {
			object("requests", name, "requests %s of %s, more than the maximum of %s", &request, name, &most)
		}
	}
	for _, name := range namesIn(item.MaxLimitRequestRatio) {
		most, request, limit := item.MaxLimitRequestRatio[name], own.Requests[name], own.Limits[name]
		if request.IsZero() || limit.IsZero() {
			object("limits", name, "lacks a request or a limit for %s, whose ratio may be at most %s", name, &most)
		} else if ratio := limit.AsApproximateFloat64() / request.AsApproximateFloat64(); ratio > most.AsApproximateFloat64()*(1+1e-9) {
			object("limits", name, "has a limit on %s of %.3g times its request, more than the ratio of %s", name, ratio, &most)
		}
	}
}
