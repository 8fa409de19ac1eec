package admission

import (
	"cmp"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/index"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
)

// Outside a GitOps tree nothing says which objects go to one cluster, and a tree often holds alternatives: overlays,
// sets of values, a folder for each stage. Of several objects with one name the nearest counts.

// closeness ranks how likely it is that two objects are applied together.
func closeness(a, b *manifest.Document) int {
	const together = 1 << 10
	if cmp.Or(a.Build, a.File) == cmp.Or(b.Build, b.File) {
		return together
	}
	folder := func(d *manifest.Document) []string {
		return strings.Split(cmp.Or(d.Build, filepath.Dir(d.File)), string(filepath.Separator))
	}
	p, q, common := folder(a), folder(b), 0
	for common < min(len(p), len(q)) && p[common] == q[common] {
		common++
	}
	return common
}

// areAlternatives reports whether two objects are of builds that stand for each other.
func areAlternatives(a, b *manifest.Document) bool {
	if a.Build == b.Build || a.Build == "" || b.Build == "" {
		return false
	}
	chart := func(d *manifest.Document) string {
		path, _, _ := strings.Cut(d.Build, " with ")
		return path
	}
	parent := filepath.Dir(a.Build)
	return chart(a) == chart(b) ||
		parent == filepath.Dir(b.Build) && slices.Contains([]string{"overlays", "overlay", "envs", "environments", "stages", "clusters"}, filepath.Base(parent))
}

// mayBeApart reports whether a loose file's object need not hold for the request's: because the file has several
// editions of one object, or because it names no namespace and the two files are not applied as one folder.
func (v *review) mayBeApart(source *manifest.Document) bool {
	// Every tool creates CRDs before the policies that come with them.
	if source != nil && v.Old == nil && v.Object.Text("kind") == "CustomResourceDefinition" && v.Index.IsOfTree(source) {
		return true
	}
	if source == nil || v.Cluster != "" || source.Build != "" || !v.Index.IsOfTree(source) {
		return false
	}
	isUnplaced := source.Namespace() == "" && slices.Contains([]string{"LimitRange", "ResourceQuota"}, source.Text("kind"))
	return v.Index.HasEditions(source.File) || isUnplaced && source.File != v.Object.File && (!source.Walked || !v.Object.Walked)
}

// objects gives those of a kind that hold for the request's object, one of each name.
func (v *review) objects(kind, namespace string) []*manifest.Document {
	entries := v.Index.Objects(kind, namespace, v.Cluster, v.Target)
	// What names no namespace goes where its neighbours that name none go.
	if namespace == "default" && kind != "Namespace" {
		for _, e := range v.Index.Objects(kind, "", v.Cluster, v.Target) {
			if cmp.Or(e.Document.Build, filepath.Dir(e.Document.File)) == cmp.Or(v.Object.Build, filepath.Dir(v.Object.File)) {
				entries = append(entries, e)
			}
		}
	}
	var found []*manifest.Document
	places := map[[2]string]int{}
	for _, e := range entries {
		d := e.Document
		isOthers := func(other *manifest.Document) bool { return closeness(d, other) > closeness(d, v.declared) }
		if v.Cluster == "" && e.Role <= index.Nearby && (areAlternatives(d, v.Object) || slices.ContainsFunc(v.others, isOthers)) {
			continue
		}
		key := [2]string{d.Text("kind"), d.Text("metadata", "name")}
		if at, isKnown := places[key]; !isKnown {
			places[key], found = len(found), append(found, d)
		} else if e.Role <= index.Nearby && closeness(d, v.Object) > closeness(found[at], v.Object) {
			found[at] = d
		}
	}
	return found
}

func (v *review) findNamespace() {
	found := v.objects("Namespace", v.namespace)
	if v.namespace == "" || len(found) == 0 {
		return
	}
	v.declared = found[0]
	labels := func(d *manifest.Document) any {
		return manifest.Native(manifest.ValueAt(d.Object, "metadata", "labels"))
	}
	for _, e := range v.Index.Objects("Namespace", v.namespace, v.Cluster, v.Target) {
		switch other := e.Document; {
		case other == v.declared || e.Role > index.Nearby:
		case v.Cluster != "":
			// Of two owners' copies, the one that says something of Pod Security is meant.
			if !index.IsForAdmission(v.declared) {
				v.declared = other
			}
		case closeness(other, v.Object) < closeness(v.declared, v.Object) || areAlternatives(other, v.Object):
			v.others = append(v.others, other)
		case !reflect.DeepEqual(labels(other), labels(v.declared)):
			v.isAmbiguous = true
		}
	}
}

// namespaceObject gives the object's Namespace, with what is known of it if the tree lacks it.
func (v *review) namespaceObject() *corev1.Namespace {
	if v.namespace == "" {
		return nil
	}
	namespace := &corev1.Namespace{}
	if v.declared != nil {
		namespace, _ = decodeDocument[corev1.Namespace](v.declared)
	}
	namespace.Name = v.namespace
	metav1.SetMetaDataLabel(&namespace.ObjectMeta, corev1.LabelMetadataName, v.namespace)
	return namespace
}
