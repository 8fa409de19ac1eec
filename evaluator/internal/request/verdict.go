package request

import (
	"slices"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

// Verdict is the answer to a Request.
type Verdict struct {
	Request
	Findings []Finding
	// Unchecked says why the object could not be judged in full, and NeedsCRD that its CRD would get it judged.
	Unchecked string
	NeedsCRD  bool
	// Replaced says that the tool deletes the object of an Update and makes it anew.
	Replaced bool

	// Suppressed holds the findings that a filter took out, and UncheckedSuppressed says that it accepts Unchecked.
	Suppressed          []Finding
	UncheckedSuppressed bool
}

// Finding is what a rule said of a request: the violation that a user sees, and what commands need besides.
type Finding struct {
	result.Violation
	// Steps is the Path, as keys and indexes.
	Steps manifest.Path
	// Mend names the edit by which `fix` can mend it.
	Mend string
	// Subject names the construct in a word or two, where the path does not.
	Subject string
	// Silent says of a dropped field that the validation of kubectl and Helm lets it through.
	Silent bool
	// Undecodable says that the server stops at this value, before it validates any other.
	Undecodable bool
	// Ignored says that the object's annotation names the rule.
	Ignored bool
	// Comments are those at its line, and at the lines of its parents.
	Comments []string
}

// Refuses reports whether the finding keeps the object from being stored.
func (f *Finding) Refuses() bool {
	return f.Severity == result.Error && (f.Effect == result.Rejected || f.Effect == result.Client)
}

// Refused reports whether any of the findings keeps the object from being stored.
func Refused(findings []Finding) bool {
	return slices.ContainsFunc(findings, func(f Finding) bool { return f.Refuses() })
}

// Gap gives Unchecked as a report has it.
func (v *Verdict) Gap() result.Unchecked {
	d := v.Object
	gap := result.Unchecked{Bundle: v.Target.Name, File: d.File, Line: d.Line, Object: d.Identity(), Reason: v.Unchecked, NeedsCRD: v.NeedsCRD}
	if v.NeedsCRD {
		gap.CRDSource = target.CRDSource(gap.Object.APIVersion, gap.Object.Kind)
	}
	return gap
}
