package cluster

import (
	"context"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

// addRelease adds the objects of a Helm release as its chart rendered them.
func (s *Scan) addRelease(p *page, record object) error {
	name := record.GetNamespace() + "/" + record.GetLabels()["name"]
	origin := "Helm release " + name
	unreadable := func(reason string) {
		identity := result.Object{APIVersion: "v1", Kind: record.GetKind(), Namespace: record.GetNamespace(), Name: record.GetName()}
		p.Unchecked = append(p.Unchecked, result.Unchecked{Object: identity, Reason: fmt.Sprintf("%s cannot be read: %s", origin, reason)})
	}
	manifests, err := manifestsOf(record)
	if err != nil {
		unreadable(err.Error())
		return nil
	}
	for _, text := range manifests {
		for _, document := range manifest.Parse("", 1, []byte(text)) {
			if document.Object == nil {
				unreadable("one of its manifests does not parse")
				continue
			}
			o := &unstructured.Unstructured{Object: document.Unstructured()}
			if o.GetNamespace() == "" && s.isNamespaced(o.GetKind()) {
				o.SetNamespace(record.GetNamespace())
			}
			s.released[s.inRelease(name, o)] = true
			if err := p.add(o, manifest.Authorship{Origin: origin}); err != nil {
				return err
			}
		}
	}
	return nil
}

// releasedObject is an object in the manifests of a release. The annotations of a live object do not prove that it is:
// Helm leaves them on what it keeps after the chart has dropped it, and controllers copy them.
type releasedObject struct{ release, kind, namespace, name string }

func (s *Scan) inRelease(release string, o object) releasedObject {
	key := releasedObject{release: release, kind: o.GetKind(), name: o.GetName()}
	if o.GetNamespace() != "" && s.isNamespaced(key.kind) {
		key.namespace = o.GetNamespace()
	}
	return key
}

func (s *Scan) isNamespaced(kind string) bool {
	return slices.ContainsFunc(s.resources, func(r resource) bool { return r.Kind == kind && r.Namespaced })
}

// addObject adds the nearest thing to the manifest that the object was made from.
func (s *Scan) addObject(ctx context.Context, p *page, r resource, o object) error {
	if r.isCRD() {
		if err := addStoredVersions(p, o); err != nil {
			return err
		}
	}
	if s.controlPlane.made(o) || isReleaseRecord(o) || s.released[s.inRelease(releaseOf(o), o)] {
		return nil
	}
	status := o.Object["status"]
	applied, from, err := s.asApplied(ctx, r, o)
	if err != nil {
		return err
	}
	// A stored resource must fit its CRD as a whole, or its controller's next write fails.
	if s.custom[r.Name+"."+r.group()] {
		if delete(applied.Object, "status"); status != nil && applied.GetAPIVersion() == r.apiVersion {
			applied.Object["status"] = status
		}
	}
	if owner := metav1.GetControllerOfNoCopy(o); owner != nil {
		from.Owner = &result.Object{APIVersion: owner.APIVersion, Kind: owner.Kind, Name: owner.Name}
		if !slices.ContainsFunc(s.resources, func(r resource) bool { return r.Kind == owner.Kind && !r.Namespaced }) {
			from.Owner.Namespace = o.GetNamespace()
		}
		from.Origin = fmt.Sprintf("its %s, %s", o.GetKind(), from.Origin)
	}
	return p.add(applied, from)
}

func (s *Scan) asApplied(ctx context.Context, r resource, o object) (object, manifest.Authorship, error) {
	author, applied := s.controlPlane.author(o), lastApplied(o)
	switch {
	case applied != nil && (author == nil || !author.content):
		return applied, manifest.Authorship{Origin: "last-applied annotation"}, nil
	case author == nil:
		return WithoutBookkeeping(o), manifest.Authorship{Origin: "no writer on record", Stored: true, VersionUnknown: true}, nil
	case applied != nil && author.applied:
		return applied, manifest.Authorship{Origin: "last-applied annotation of field manager " + author.manager}, nil
	}

	from := manifest.Authorship{Origin: "field manager " + author.manager, Stored: true}
	if author.apiVersion == r.apiVersion {
		return WithoutBookkeeping(o), from, nil
	}
	view, err := s.cluster.viewAs(ctx, r, o, author.apiVersion)
	if view == nil {
		from.Only = "apiVersion"
		return outline(o, author.apiVersion), from, err
	}
	return WithoutBookkeeping(view), from, nil
}

// addStoredVersions adds the part of a CRD's status that no manifest has, if its objects may be stored in several versions.
func addStoredVersions(p *page, crd object) error {
	stored, _, _ := unstructured.NestedSlice(crd.Object, "status", "storedVersions")
	if len(stored) < 2 {
		return nil
	}
	versions, _, _ := unstructured.NestedSlice(crd.Object, "spec", "versions")
	for _, version := range versions {
		if fields, isMap := version.(map[string]any); isMap {
			delete(fields, "schema")
		}
	}
	o := outline(crd, crd.GetAPIVersion())
	o.SetUID(crd.GetUID())
	o.Object["spec"], o.Object["status"] = map[string]any{"versions": versions}, map[string]any{"storedVersions": stored}
	return p.add(o, manifest.Authorship{Origin: "the CRD's status", Only: "status.storedVersions"})
}
