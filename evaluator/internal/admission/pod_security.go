package admission

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	psapi "k8s.io/pod-security-admission/api"
	pspolicy "k8s.io/pod-security-admission/policy"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/index"
)

var podChecks = sync.OnceValues(func() (pspolicy.Evaluator, error) { return pspolicy.NewEvaluator(pspolicy.DefaultChecks(), nil) })

// levels gives what the object's Namespace asks for.
func (v *review) levels() psapi.Policy {
	stated := func(setting string) psapi.LevelVersion {
		level, version, _ := strings.Cut(setting, ":")
		parsed, _ := psapi.ParseVersion(cmp.Or(version, psapi.VersionLatest)) // The settings have been checked.
		return psapi.LevelVersion{Level: psapi.Level(cmp.Or(level, string(psapi.LevelPrivileged))), Version: parsed}
	}
	defaults := psapi.Policy{Enforce: stated(v.Settings.Enforce), Warn: stated(v.Settings.Warn), Audit: stated("")}
	if v.declared == nil {
		return defaults
	}
	levels, mistakes := psapi.PolicyToEvaluate(v.namespaceObject().Labels, defaults)
	if len(mistakes) > 0 {
		return defaults // The Namespace itself is refused.
	}
	return levels
}

// isGuarded reports whether Pod Security has anything to say in the object's namespace.
func (v *review) isGuarded() bool {
	if !v.Target.Gates["PodSecurity"] || slices.Contains(v.Settings.ExemptNamespaces, v.namespace) {
		return false
	}
	return v.Settings.Enforce+v.Settings.Warn != "" || v.isAmbiguous || v.declared != nil && index.IsForAdmission(v.declared)
}

func (v *review) checkLabels() {
	if namespace, decodes := decodeDocument[corev1.Namespace](v.Object); decodes && v.Target.Gates["PodSecurity"] {
		_, mistakes := psapi.PolicyToEvaluate(namespace.Labels, psapi.Policy{})
		for _, mistake := range mistakes {
			label := strings.TrimSuffix(strings.TrimPrefix(mistake.Field, "metadata.labels["), "]")
			v.object(podSecurity, []any{"metadata", "labels", label}, nil, "the label %s %s", label, mistake.Detail).Source = "Pod Security"
		}
	}
}

func (v *review) checkPodSecurity(s *subject, pod *corev1.Pod) {
	checks, err := podChecks()
	if class := pod.Spec.RuntimeClassName; err != nil || !v.isGuarded() || class != nil && slices.Contains(v.Settings.ExemptRuntimeClasses, *class) {
		return
	}
	if v.isAmbiguous {
		v.unchecked = "copies of its Namespace have different labels, so Pod Security is not judged"
		return
	}
	levels := v.levels()
	for i, asked := range []psapi.LevelVersion{levels.Enforce, levels.Warn} {
		// A server knows no later policy than its own.
		effective := asked
		if own := psapi.MajorMinorVersion(1, v.Target.Minor); !asked.Older(own) {
			effective.Version = own
		}
		results := slices.DeleteFunc(checks.EvaluatePod(effective, &pod.ObjectMeta, &pod.Spec), func(r pspolicy.CheckResult) bool { return r.Allowed })
		for _, r := range results {
			v.object(podSecurity, s.path(placeOf(r, pod)...), v.declared, "%s (%s) is against the level %s", r.ForbiddenReason, r.ForbiddenDetail, asked).Warns = i > 0
		}
		if len(results) > 0 {
			return
		}
	}
}

// placeOf leads to the first container or volume that a result names, or else to the pod's own setting.
func placeOf(r pspolicy.CheckResult, pod *corev1.Pod) []any {
	names := func(name string) bool { return strings.Contains(r.ForbiddenDetail, strconv.Quote(name)) }
	for i, volume := range pod.Spec.Volumes {
		if strings.HasPrefix(r.ForbiddenDetail, "volume") && names(volume.Name) {
			return []any{"spec", "volumes", i}
		}
	}
	for at, container := range containers(pod) {
		if names(container.Name) && r.ForbiddenReason == "hostPort" {
			return append(at, "ports")
		} else if names(container.Name) {
			return append(at, "securityContext")
		}
	}
	if field, _, isField := strings.Cut(r.ForbiddenDetail, "=true"); isField && strings.HasPrefix(field, "host") {
		return []any{"spec", field}
	}
	return []any{"spec", "securityContext"}
}

// containers gives each with its path in the pod.
func containers(pod *corev1.Pod) iter.Seq2[[]any, *corev1.Container] {
	return func(yield func([]any, *corev1.Container) bool) {
		for i := range pod.Spec.InitContainers {
			if !yield([]any{"spec", "initContainers", i}, &pod.Spec.InitContainers[i]) {
				return
			}
		}
		for i := range pod.Spec.Containers {
			if !yield([]any{"spec", "containers", i}, &pod.Spec.Containers[i]) {
				return
			}
		}
	}
}
