package cluster

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"path"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kubejson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/version"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
)

const lastAppliedAnnotation = "kubectl.kubernetes.io/last-applied-configuration"

// controlPlane tells what a cluster writes by itself, from the tables that Gatekeeper's host reads too.
type controlPlane struct {
	kinds    map[string][]string
	managers []string
}

func controlPlaneOf(t *target.Target) (p controlPlane, err error) {
	for name, into := range map[string]any{"control_plane_kinds": &p.kinds, "control_plane_managers": &p.managers} {
		if err := json.Unmarshal(t.Tables[name], into); err != nil {
			return p, fmt.Errorf("the table %s of %s: %w", name, t.Name, err)
		}
	}
	return p, nil
}

func (p controlPlane) ownsKind(r resource) bool {
	return slices.Contains(p.kinds[r.group()], r.Kind) || slices.Contains(p.kinds[r.group()], "*")
}

func (p controlPlane) wrote(entry metav1.ManagedFieldsEntry) bool {
	return slices.Contains(p.managers, entry.Manager)
}

// made says that the object is the control plane's work, or a copy of a template that is judged in its owner.
func (p controlPlane) made(o object) bool {
	if owner := metav1.GetControllerOfNoCopy(o); owner != nil {
		if kind := o.GetKind(); kind == "Pod" || kind == "ReplicaSet" || kind == "Job" && owner.Kind == "CronJob" {
			return true
		}
	}
	entries := slices.DeleteFunc(o.GetManagedFields(), func(entry metav1.ManagedFieldsEntry) bool { return entry.Subresource != "" })
	return len(entries) > 0 && !slices.ContainsFunc(entries, func(entry metav1.ManagedFieldsEntry) bool { return !p.wrote(entry) })
}

// write is an entry of managedFields.
type write struct {
	manager, apiVersion string
	seconds             int64
	// content says that it holds more than metadata and status, which any controller or `kubectl label` touches.
	content bool
	// applied says that it holds the last-applied annotation.
	applied bool
}

// author gives the newest write of the object's content by a person or their tools, or nil if none is on record.
func (p controlPlane) author(o object) *write {
	var writes []write
	for _, entry := range o.GetManagedFields() {
		var owned map[string]any
		if entry.Subresource != "" || p.wrote(entry) || entry.FieldsV1 == nil || json.Unmarshal(entry.FieldsV1.GetRawBytes(), &owned) != nil {
			continue
		}
		if _, status := owned["f:status"]; status && len(owned) == 1 { // before 1.22 no entry names its subresource
			continue
		}
		// An entry with no time took over fields that were already there.
		w := write{manager: entry.Manager, apiVersion: entry.APIVersion, seconds: math.MaxInt64}
		if entry.Time != nil {
			w.seconds = entry.Time.Unix()
		}
		_, w.applied, _ = unstructured.NestedFieldNoCopy(owned, "f:metadata", "f:annotations", "f:"+lastAppliedAnnotation)
		delete(owned, "f:metadata")
		delete(owned, "f:status")
		w.content = w.applied || len(owned) > 0
		writes = append(writes, w)
	}
	if len(writes) == 0 {
		return nil
	}
	newest := slices.MaxFunc(writes, func(a, b write) int {
		// Times have only seconds. Within one, the newer API version is given the benefit of the doubt.
		return cmp.Or(
			compareBools(a.content, b.content), cmp.Compare(a.seconds, b.seconds),
			version.CompareKubeAwareVersionStrings(path.Base(a.apiVersion), path.Base(b.apiVersion)),
			compareBools(b.applied, a.applied),
		)
	})
	return &newest
}

func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

// lastApplied gives the manifest that kubectl apply kept, or nil. Controllers copy annotations from one object to another.
func lastApplied(o object) object {
	applied := &unstructured.Unstructured{}
	if kubejson.Unmarshal([]byte(o.GetAnnotations()[lastAppliedAnnotation]), &applied.Object) != nil ||
		applied.GetKind() != o.GetKind() || applied.GetName() != o.GetName() || applied.GetAPIVersion() == "" {
		return nil
	}
	applied.SetNamespace(o.GetNamespace())
	return applied
}

// WithoutBookkeeping removes what the server and kubectl keep in an object for themselves.
func WithoutBookkeeping(o *unstructured.Unstructured) *unstructured.Unstructured {
	delete(o.Object, "status")
	for _, key := range []string{
		"creationTimestamp", "deletionGracePeriodSeconds", "deletionTimestamp", "generation", "managedFields", "resourceVersion", "selfLink", "uid",
	} {
		unstructured.RemoveNestedField(o.Object, "metadata", key)
	}
	unstructured.RemoveNestedField(o.Object, "metadata", "annotations", lastAppliedAnnotation)
	return o
}

// outline gives an object with only the identity of o, under an API version.
func outline(o object, apiVersion string) object {
	bare := &unstructured.Unstructured{}
	bare.SetAPIVersion(apiVersion)
	bare.SetKind(o.GetKind())
	bare.SetNamespace(o.GetNamespace())
	bare.SetName(o.GetName())
	return bare
}
