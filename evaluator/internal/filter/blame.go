package filter

import (
	"slices"
	"strings"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/request"
)

// Blame leaves out of the findings in live objects those in parts that only the server wrote, and moves those in a
// controller's objects to their owner, where the summary folds the ones that repeat.
func Blame(o *request.Outcome) {
	for i := range o.Verdicts {
		v := &o.Verdicts[i]
		document, from := v.Object, v.Object.Authorship
		if from == nil {
			continue
		}
		api := v.Target.APIOf(document)
		v.Findings = slices.DeleteFunc(v.Findings, func(f request.Finding) bool {
			return !strings.HasPrefix(f.Path, from.Only) ||
				from.VersionUnknown && f.Path == "apiVersion" && (api == nil || api.Replacement != "")
		})
		for k := 0; from.Owner != nil && k < len(v.Findings); k++ {
			v.Findings[k].Object = *from.Owner
		}
	}
}
