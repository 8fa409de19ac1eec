// Package result holds what a run of crdpolicy found. Its JSON form is the output of `-o json`.
package result

import (
	"cmp"
	"slices"
)

// SchemaVersion is the version of the JSON form of a Report. Keys may be added within a version.
const SchemaVersion = 1

// Effect says what would happen to the object on the target.
type Effect string

// The effects of a violation.
const (
	Rejected   Effect = "rejected"   // the server refuses the object
	Dropped    Effect = "dropped"    // the server stores it without a field that was set
	Client     Effect = "client"     // the server is content, but kubectl or a client library fails
	Hazard     Effect = "hazard"     // accepted, then misbehaves
	Deprecated Effect = "deprecated" // works here, and is on its way out
)

// Severity says whether a violation fails a run by default.
type Severity string

// The severities of a violation.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Object names a Kubernetes object. Its fields are empty when the file does not parse.
type Object struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace"`
	Name       string `json:"name"`
}

// Violation is one cause of trouble in one object on one target.
type Violation struct {
	Bundle   string   `json:"bundle"`
	Rule     string   `json:"rule"`
	Effect   Effect   `json:"effect"`
	Severity Severity `json:"severity"`
	Message  string   `json:"message"`
	Fix      string   `json:"fix"`
	// Since and Until are the first and last release that take the construct, where known.
	Since string `json:"since,omitempty"`
	Until string `json:"until,omitempty"`
	// File is the path as the user gave it, "-" for standard input, and empty for a live object.
	File string `json:"file"`
	// Line and Column are those of the offending key or of its nearest present parent; 0 where there is none.
	Line   int    `json:"line"`
	Column int    `json:"column"`
	Path   string `json:"path"`
	Object Object `json:"object"`
	// Origin says what made the object, if not the file alone: a set of chart values, an overlay, a field manager.
	Origin string `json:"origin,omitempty"`
	// Clusters names those of a GitOps tree that receive the object.
	Clusters []string `json:"clusters,omitempty"`
	// Fixable says that `crdpolicy fix` knows a mend for this.
	Fixable bool `json:"fixable,omitempty"`
	// FirstAffected is the first target of an upgrade on which this appears.
	FirstAffected string `json:"firstAffected,omitempty"`
	// Excerpt is the source line. It is empty where the line could hold a secret.
	Excerpt string `json:"-"`
}

// Unchecked is an object, or a source of objects, that could not be judged. It never counts as passing.
type Unchecked struct {
	Bundle string `json:"bundle"`
	File   string `json:"file"`
	Line   int    `json:"line"`
	Object Object `json:"object"`
	Reason string `json:"reason"`
	// NeedsCRD says that supplying the kind's CRD would get the object judged.
	NeedsCRD bool `json:"needsCRD,omitempty"`
	// CRDSource is where the project that defines the kind publishes its CRD, as crds in the settings takes it.
	CRDSource string `json:"crdSource,omitempty"`
	// Clusters names those of a GitOps tree that receive the object.
	Clusters []string `json:"clusters,omitempty"`
}

// PassedOver is a file, or a document in one, that is not meant for a cluster.
type PassedOver struct {
	File string `json:"file"`
	// Line is 0 for a whole file or folder.
	Line   int    `json:"line"`
	Reason string `json:"reason"`
}

// Summary counts files and objects once, and findings once for each target.
type Summary struct {
	Files     int `json:"files"`
	Objects   int `json:"objects"`
	Errors    int `json:"errors"`
	Warnings  int `json:"warnings"`
	Unchecked int `json:"unchecked"`
	// Judged counts the objects that are unchecked on no target.
	Judged int `json:"judged"`
	// NotJudged counts the other objects.
	NotJudged int `json:"notJudged"`
	// PassedOver counts files and documents that are not manifests.
	PassedOver int `json:"passedOver"`
	// Suppressed counts findings hidden by an exception, an ignore comment or the baseline.
	Suppressed int `json:"suppressed"`
}

// Report is the result of a run.
type Report struct {
	SchemaVersion int `json:"schemaVersion"`
	// Bundles names the targets of the run, in order.
	Bundles    []string     `json:"bundles"`
	Violations []Violation  `json:"violations"`
	Unchecked  []Unchecked  `json:"unchecked"`
	PassedOver []PassedOver `json:"passedOver"`
	// Changes says what a diff does to each object. It is nil in the report of any other command.
	Changes []Change `json:"changes,omitzero"`
	// Notices are remarks on the run itself, such as an exception that matches nothing.
	Notices []string `json:"notices"`
	Summary Summary  `json:"summary"`
	// Rules describes the rules of the run, a team's own among them.
	Rules []Rule `json:"-"`
}

// Settle puts the findings in their stable order and counts them. Call it after changing them.
func (r *Report) Settle() {
	r.SchemaVersion = SchemaVersion
	r.Bundles, r.Notices = orEmpty(r.Bundles), orEmpty(r.Notices)
	r.Violations, r.Unchecked = orEmpty(r.Violations), orEmpty(r.Unchecked)
	r.PassedOver = orEmpty(r.PassedOver)

	rank := make(map[string]int, len(r.Bundles))
	for i, name := range r.Bundles {
		rank[name] = i
	}
	slices.SortStableFunc(r.Violations, func(a, b Violation) int {
		return cmp.Or(
			cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column),
			cmp.Compare(a.Rule, b.Rule), cmp.Compare(rank[a.Bundle], rank[b.Bundle]),
			a.Object.compare(b.Object), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Message, b.Message),
			cmp.Compare(a.Origin, b.Origin),
		)
	})
	slices.SortStableFunc(r.Unchecked, func(a, b Unchecked) int {
		return cmp.Or(
			cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(rank[a.Bundle], rank[b.Bundle]),
			a.Object.compare(b.Object), cmp.Compare(a.Reason, b.Reason),
		)
	})

	slices.SortStableFunc(r.PassedOver, func(a, b PassedOver) int { return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line)) })
	slices.SortStableFunc(r.Changes, func(a, b Change) int { return cmp.Or(a.Object.compare(b.Object), cmp.Compare(a.File, b.File)) })

	r.Summary.Errors, r.Summary.Warnings, r.Summary.Unchecked = 0, 0, len(r.Unchecked)
	for i := range r.Violations {
		if r.Violations[i].Severity == Error {
			r.Summary.Errors++
		} else {
			r.Summary.Warnings++
		}
	}
}

func (o Object) compare(other Object) int {
	return cmp.Or(
		cmp.Compare(o.Kind, other.Kind), cmp.Compare(o.Namespace, other.Namespace),
		cmp.Compare(o.Name, other.Name), cmp.Compare(o.APIVersion, other.APIVersion),
	)
}

// orEmpty keeps a list from becoming null in JSON.
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
