package snapshot

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/index"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
)

const (
	anything    = "*"
	inNamespace = "in "
)

// judgedBy gives object.judges. wanted is that of the index.
func (s *side) judgedBy(d *manifest.Document, wanted []string) string {
	kind := d.Text("kind")
	switch crd := s.Index.Definition(d); {
	case crd != nil:
		return crd.Kind
	case !index.IsForAdmission(d) && !slices.Contains(wanted, kind):
		return ""
	case kind == "Namespace":
		return inNamespace + d.Text("metadata", "name")
	case kind == "LimitRange" || kind == "ResourceQuota":
		return inNamespace + cmp.Or(d.Namespace(), "default")
	case len(wanted) == 0 && !s.Index.HasAdmission(s.target):
		return "" // It changes objects, and nothing judges them.
	}
	return anything
}

// rejudging picks the unchanged objects of a cluster whose CRD or admission has changed.
type rejudging struct {
	// subjects holds values of object.judges.
	subjects    map[string]bool
	inNamespace bool
	mentions    func(text []byte) bool
}

// rejudgedAfter gives a rejudging by cluster. What changes outside all clusters counts in each.
func rejudgedAfter(changed []*object) map[string]*rejudging {
	all := map[string]*rejudging{}
	for _, o := range changed {
		if cluster := o.identity.cluster; o.judges != "" {
			all[cluster] = cmp.Or(all[cluster], &rejudging{subjects: map[string]bool{}})
			all[cluster].subjects[o.judges] = true
		}
	}
	for _, r := range all {
		if shared := all[""]; shared != nil {
			maps.Copy(r.subjects, shared.subjects)
		}
		var names []string
		for subject := range r.subjects {
			name, isNamespace := strings.CutPrefix(subject, inNamespace)
			names, r.inNamespace = append(names, name), r.inNamespace || isNamespace
		}
		r.mentions = mentioning(names)
	}
	return all
}

// mayCover goes by the text of a document. That need not name the default namespace, or one that a build sets.
func (r *rejudging) mayCover(p *part, text []byte) bool {
	return r.subjects[anything] || r.subjects[inNamespace+"default"] || r.inNamespace && p.Size == 0 || r.mentions(text)
}

func (r *rejudging) covers(d *manifest.Document) bool {
	return r.subjects[anything] || r.subjects[d.Text("kind")] || r.subjects[inNamespace+cmp.Or(d.Namespace(), "default")]
}
