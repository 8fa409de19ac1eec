package fix

import (
	"math"
	"strings"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/edit"
)

// move is how objects of one kind get from an older version to a newer one.
type move struct {
	// reshape is nil where only apiVersion differs.
	reshape func(*mending, *edit.Node)
	// mayNeedPerson says that reshape can stop, and that it is cheap to find out.
	mayNeedPerson bool
}

// unlimited is how the server spells a limit that an older version did not have.
const unlimited = math.MaxInt32

// moveFor lists the moves whose every difference in shape and defaults is known. No other is attempted.
func moveFor(kind, from, to string) (how move, known bool) {
	if to == "" {
		return move{}, false
	}
	if from == "v1" && strings.HasSuffix(to, ".openshift.io/v1") {
		return move{}, true
	}
	fromBeta := strings.Contains(versionOf(from), "beta")
	switch kind {
	case "Deployment", "DaemonSet", "StatefulSet", "ReplicaSet":
		return move{reshape: moveWorkload}, to == "apps/v1"
	case "Ingress":
		return move{reshape: moveIngress, mayNeedPerson: true}, true
	case "CronJob":
		return move{reshape: moveCronJob}, true
	case "PodDisruptionBudget":
		return move{reshape: moveBudget, mayNeedPerson: true}, true
	case "HorizontalPodAutoscaler":
		return move{reshape: moveAutoscaler, mayNeedPerson: true}, versionOf(to) == "v2" || versionOf(to) == "v2beta2"
	case "Role", "ClusterRole":
		return move{}, true
	case "RoleBinding", "ClusterRoleBinding":
		return move{reshape: moveBinding, mayNeedPerson: !fromBeta}, true
	case "MutatingWebhookConfiguration", "ValidatingWebhookConfiguration":
		return move{reshape: moveWebhooks, mayNeedPerson: true}, true
	case "CustomResourceDefinition":
		return move{reshape: moveCRD}, true
	case "PriorityLevelConfiguration":
		return move{reshape: movePriorityLevel}, true
	case "CertificateSigningRequest":
		return move{reshape: moveSigningRequest, mayNeedPerson: true}, true
	case "EndpointSlice":
		return move{reshape: moveEndpointSlice, mayNeedPerson: true}, fromBeta
	case "PriorityClass", "FlowSchema", "ControllerRevision":
		return move{}, true
	case "APIService", "CSIDriver", "CSINode", "CSIStorageCapacity", "IngressClass", "IPAddress", "Lease", "NetworkPolicy",
		"RuntimeClass", "ServiceCIDR", "StorageClass", "ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding",
		"VolumeAttachment", "VolumeAttributesClass":
		return move{}, fromBeta
	}
	return move{}, false
}

func versionOf(apiVersion string) string {
	return apiVersion[strings.IndexByte(apiVersion, '/')+1:]
}

func groupOf(apiVersion string) string {
	return apiVersion[:max(strings.IndexByte(apiVersion, '/'), 0)]
}

func (m *mending) move(object *edit.Node) {
	how, known := moveFor(m.kind, m.from, m.to)
	if !known {
		m.stop("fix does not know how %s differs between %s and %s", m.kind, m.from, m.to)
		return
	}
	object.Set("apiVersion", m.to)
	// The item of a typed list takes the list's type only while it has neither key.
	object.Default("kind", m.kind)
	if how.reshape != nil {
		how.reshape(m, object)
	}
}

func moveCronJob(m *mending, job *edit.Node) {
	if m.from == "batch/v2alpha1" {
		m.keepDefault(job.Get("spec"), "successfulJobsHistoryLimit", unlimited)
		m.keepDefault(job.Get("spec"), "failedJobsHistoryLimit", unlimited)
	}
}

func moveBudget(m *mending, budget *edit.Node) {
	selector := budget.Get("spec", "selector")
	if selector != nil && len(selector.Get("matchLabels").Entries())+len(selector.Get("matchExpressions").Items()) == 0 {
		m.stop("an empty selector matches no pod in %s and every pod of the namespace in %s; say which is meant", m.from, m.to)
	}
}

func moveBinding(m *mending, binding *edit.Node) {
	if versionOf(m.from) != "v1alpha1" {
		return
	}
	for _, subject := range binding.Get("subjects").Items() {
		if subject.Text("kind") == "User" && subject.Text("name") == "*" {
			m.stop(`the user "*" means everyone only in %s; name a group, such as system:authenticated`, m.from)
		}
		// Later versions have apiGroup instead, which follows from the subject's kind.
		subject.Remove("apiVersion")
	}
}

func moveWebhooks(m *mending, configuration *edit.Node) {
	for _, webhook := range configuration.Get("webhooks").Items() {
		if effects := webhook.Text("sideEffects"); effects != "None" && effects != "NoneOnDryRun" && !m.partial {
			m.stop("%s needs sideEffects None or NoneOnDryRun, and only the author of the webhook %s knows if either is true",
				m.to, webhook.Text("name"))
		}
		m.keepDefault(webhook, "failurePolicy", "Ignore")
		m.keepDefault(webhook, "matchPolicy", "Exact")
		m.keepDefault(webhook, "timeoutSeconds", 30)
		if !m.partial && len(webhook.Get("admissionReviewVersions").Items()) == 0 {
			webhook.Set("admissionReviewVersions", edit.List("v1beta1"))
		}
	}
}

func movePriorityLevel(m *mending, level *edit.Node) {
	limited := level.Get("spec", "limited")
	if to := versionOf(m.to); to == "v1beta3" || to == "v1" {
		limited.Move("assuredConcurrencyShares", "nominalConcurrencyShares")
	}
	// Before v1, zero stood for the default.
	if versionOf(m.to) == "v1" && limited.Get("nominalConcurrencyShares").Value() == int64(0) {
		limited.Set("nominalConcurrencyShares", 30)
	}
}

func moveSigningRequest(m *mending, request *edit.Node) {
	spec := request.Get("spec")
	if signer := spec.Text("signerName"); (signer == "" || signer == "kubernetes.io/legacy-unknown") && !m.partial {
		m.stop("%s needs a signerName, and not kubernetes.io/legacy-unknown; say who is to sign", m.to)
	}
	m.keepDefault(spec, "usages", edit.List("digital signature", "key encipherment"))
}

func moveEndpointSlice(m *mending, slice *edit.Node) {
	for _, endpoint := range slice.Get("endpoints").Items() {
		for _, label := range endpoint.Get("topology").Entries() {
			switch label.Key {
			case "kubernetes.io/hostname":
				endpoint.Default("nodeName", label.Value.Copy())
			case "topology.kubernetes.io/zone":
				endpoint.Default("zone", label.Value.Copy())
			default:
				m.stop("%s has no place for the topology key %s", m.to, label.Key)
			}
		}
		endpoint.Remove("topology")
	}
}
