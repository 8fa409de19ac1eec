package index

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
)

// objectKey finds objects by kind and namespace. A Namespace is under its own name.
type objectKey struct{ kind, namespace string }

// Mutator is the kind under which all that may change objects at admission are found.
const Mutator = "mutator"

// IsForAdmission reports whether admission reads the object when it judges others.
func IsForAdmission(d *manifest.Document) bool {
	switch kind := d.Text("kind"); kind {
	case "Namespace":
		labels, _ := manifest.ValueAt(d.Object, "metadata", "labels").(ast.Object)
		return labels != nil && labels.Until(func(key, _ *ast.Term) bool { return strings.HasPrefix(key.String(), `"pod-security.kubernetes.io/`) })
	case "LimitRange", "ResourceQuota":
		return d.Group() == ""
	case "ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding", "MutatingAdmissionPolicy", "MutatingAdmissionPolicyBinding":
		return d.Group() == "admissionregistration.k8s.io"
	default:
		return isMutator(d)
	}
}

func isMutator(d *manifest.Document) bool {
	switch d.Group() {
	case "admissionregistration.k8s.io":
		return d.Text("kind") == "MutatingWebhookConfiguration"
	case "kyverno.io":
		return bytes.Contains(d.JSON(), []byte(`"mutate":`))
	case "policies.kyverno.io":
		return strings.HasSuffix(d.Text("kind"), "MutatingPolicy")
	}
	return d.Group() == "mutations.gatekeeper.sh"
}

func (s *shelf) addOther(entry *Entry) {
	d := entry.Document
	key := objectKey{d.Text("kind"), d.Namespace()}
	switch {
	case isMutator(d):
		key = objectKey{kind: Mutator}
	case key.kind == "Namespace":
		key.namespace = d.Text("metadata", "name")
	case d.Group() == "admissionregistration.k8s.io":
		key.namespace = ""
	}
	s.others[key] = append(s.others[key], entry)
}

// noteFile keeps what IsOfTree and HasEditions say.
func (x *Index) noteFile(d *manifest.Document, role Role) {
	if role > Nearby || d.Build != "" {
		return
	}
	if x.loose == nil {
		x.loose, x.editions = map[*manifest.Document]bool{}, map[[4]string]int{}
	}
	x.loose[d] = true
	identities := [][4]string{{d.File, d.Text("kind"), d.Namespace(), d.Text("metadata", "name")}}
	// Several LimitRanges for one type, with no namespace to tell them apart, are a choice more often than a sum.
	if limits, isList := manifest.ValueAt(d.Object, "spec", "limits").(*ast.Array); isList && d.Text("kind") == "LimitRange" && d.Namespace() == "" {
		limits.Foreach(func(item *ast.Term) {
			if limited, isText := manifest.ValueAt(item.Value, "type").(ast.String); isText {
				identities = append(identities, [4]string{d.File, "limits of", "", string(limited)})
			}
		})
	}
	for _, identity := range identities {
		if line, isKnown := x.editions[identity]; isKnown && line != d.Line {
			x.editions[[4]string{d.File}] = line
		}
		x.editions[identity] = d.Line
	}
}

// IsOfTree reports whether an object for admission is in a plain file of the user's, and not supplied or captured.
func (x *Index) IsOfTree(d *manifest.Document) bool { return x.loose[d] }

// HasEditions reports whether a plain file has an object for admission twice, or two LimitRanges that stand for each other.
func (x *Index) HasEditions(file string) bool {
	_, has := x.editions[[4]string{file}]
	return has
}

// Objects gives those of a kind in a namespace that a cluster receives, and then those that it is known to have.
func (x *Index) Objects(kind, namespace, cluster string, t *target.Target) []*Entry {
	var entries []*Entry
	for _, s := range slices.Concat(x.on(cluster, t, false), x.on("", t, true), x.capturedWith(t)) {
		entries = append(entries, s.others[objectKey{kind, namespace}]...)
	}
	return entries
}

// HasAdmission reports whether there is any object by which admission may refuse another.
func (x *Index) HasAdmission(t *target.Target) bool {
	for _, s := range x.shelves {
		if len(s.others) > min(1, len(s.others[objectKey{kind: Mutator}])) {
			return true
		}
	}
	return len(t.Admission) > 0
}

// Wanted gives the kinds that admission reads besides: the parameters of policies, and every Namespace. It is empty
// where admission has nothing to go by. Those objects go to AddWanted.
func (x *Index) Wanted() []string {
	var kinds []string
	for _, s := range x.shelves {
		for key := range s.others {
			if key.kind != Mutator {
				kinds = append(kinds, "Namespace")
			}
		}
		for _, kind := range []string{"ValidatingAdmissionPolicy", "MutatingAdmissionPolicy"} {
			for _, policy := range s.others[objectKey{kind, ""}] {
				kinds = append(kinds, cmp.Or(policy.Document.Text("spec", "paramKind", "kind"), "Namespace"))
			}
		}
	}
	slices.Sort(kinds)
	return slices.Compact(kinds)
}

// AddWanted takes an object of a kind that Wanted named, unless it is there already.
func (x *Index) AddWanted(d *manifest.Document, role Role, scope Scope) {
	s, namespace := x.shelf(scope, role), d.Namespace()
	if d.Text("kind") == "Namespace" {
		namespace = d.Text("metadata", "name")
	}
	isSame := func(e *Entry) bool {
		return e.Document.File == d.File && e.Document.Line == d.Line && e.Document.Build == d.Build
	}
	if !IsForAdmission(d) || !slices.ContainsFunc(s.others[objectKey{d.Text("kind"), namespace}], isSame) {
		s.addOther(&Entry{Document: d, Role: role})
	}
}
