package fix

import (
	"cmp"
	"maps"
	"slices"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/discover"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/request"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

// identity names an object in a way that no mend changes.
type identity struct{ file, build, kind, namespace, name string }

func identify(document *manifest.Document) identity {
	object := document.Identity()
	return identity{document.File, document.Origin, object.Kind, object.Namespace, object.Name}
}

func (i identity) compare(other identity) int {
	return cmp.Or(
		cmp.Compare(i.file, other.file), cmp.Compare(i.build, other.build), cmp.Compare(i.kind, other.kind),
		cmp.Compare(i.namespace, other.namespace), cmp.Compare(i.name, other.name),
	)
}

// evaluation is one evaluation of the inputs, as they are or as they would be.
type evaluation struct {
	tree   *discover.Tree
	report *result.Report

	needs []need
	// targets are those that an object is judged on.
	targets map[identity][]*target.Target
	built   built
	errors  map[errorKey][]result.Violation
	// unjudged holds the objects that a target refuses or could not judge, which hides their other faults.
	unjudged map[judgement]bool
}

// need is a finding that names a mend, or that would if the target served the kind at all.
type need struct {
	document *manifest.Document
	target   *target.Target
	mend     string
	// advice is the finding's own, for when there is no mend.
	advice string
}

// judgement is an object on a target.
type judgement struct {
	object identity
	bundle string
}

// errorKey leaves out the path, which changes with the object's shape.
type errorKey struct {
	judgement

	rule string
}

func newEvaluation(tree *discover.Tree) *evaluation {
	return &evaluation{
		tree: tree, targets: map[identity][]*target.Target{}, built: built{},
		errors: map[errorKey][]result.Violation{}, unjudged: map[judgement]bool{},
	}
}

func (s *evaluation) add(verdict *request.Verdict) {
	document := verdict.Object
	id := identify(document)
	on := judgement{id, verdict.Target.Name}
	if !slices.Contains(s.targets[id], verdict.Target) {
		s.targets[id] = append(s.targets[id], verdict.Target)
	}
	if isBuilt(document) && document.Object != nil {
		s.built[id] = document
	}
	if verdict.Unchecked != "" {
		s.unjudged[on] = true
	}

	api := verdict.Target.APIOf(document)
	for _, finding := range verdict.Findings {
		violation := finding.Violation
		if violation.Severity == result.Error {
			key := errorKey{on, violation.Rule}
			s.errors[key] = append(s.errors[key], violation)
		}
		if violation.Effect == result.Rejected {
			s.unjudged[on] = true
		}
		isDeadEnd := violation.Path == "apiVersion" && api != nil && api.Replacement == "" &&
			(api.State == target.Removed || api.Deprecated != "")
		if mend := finding.Mend; mend != "" || isDeadEnd {
			s.needs = append(s.needs, need{document, verdict.Target, mend, violation.Fix})
		}
	}
}

func isBuilt(document *manifest.Document) bool {
	return document.Build != "" && !document.Rendered
}

// sortedNeeds puts the newest target's need for an object first.
func (s *evaluation) sortedNeeds() []need {
	return slices.SortedFunc(slices.Values(s.needs), func(a, b need) int {
		return cmp.Or(
			cmp.Compare(a.document.File, b.document.File), cmp.Compare(a.document.Line, b.document.Line),
			identify(a.document).compare(identify(b.document)), cmp.Compare(a.mend, b.mend),
			cmp.Compare(b.target.Minor, a.target.Minor), cmp.Compare(a.target.Name, b.target.Name),
		)
	})
}

// harm is something that has got worse, in an object or in a build.
type harm struct {
	object identity
	reason string
}

// newErrors gives the errors that the earlier evaluation did not have. An object that could not be applied before may now
// show a lesser fault that was there all along, and so may a resource whose CRD could not be applied.
func (s *evaluation) newErrors(earlier *evaluation) []harm {
	faults := slices.SortedFunc(maps.Keys(s.errors), func(a, b errorKey) int {
		return cmp.Or(a.object.compare(b.object), cmp.Compare(a.bundle, b.bundle), cmp.Compare(a.rule, b.rule))
	})
	var harms []harm
	for _, key := range faults {
		violations := s.errors[key]
		if len(violations) <= len(earlier.errors[key]) {
			continue
		}
		worst := violations[max(slices.IndexFunc(violations, isRejection), 0)]
		if earlier.unjudged[key.judgement] && (!isRejection(worst) || s.isCustom(key.object, worst)) {
			continue
		}
		harms = append(harms, harm{key.object, "it would bring an error on " + key.bundle + ": " + worst.Message})
	}
	return harms
}

func isRejection(violation result.Violation) bool {
	return violation.Effect == result.Rejected
}

func (s *evaluation) isCustom(id identity, violation result.Violation) bool {
	return s.targets[id][0].APIs[violation.Object.APIVersion][violation.Object.Kind] == nil
}
