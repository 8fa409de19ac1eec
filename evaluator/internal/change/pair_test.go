package change

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/schema"
)

// editions makes a CRD of each "NAME@FILE" or "NAME@FILE@BUILD".
func editions(places string) []*schema.Definition {
	var crds []*schema.Definition
	for place := range strings.FieldsSeq(places) {
		parts := strings.Split(place+"@", "@")
		text := "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: " + parts[0] + "}}"
		document := manifest.Parse(parts[1], 1, []byte(text))[0]
		document.Build = parts[2]
		crds = append(crds, schema.NewDefinition(document))
	}
	return crds
}

func TestPairs(t *testing.T) {
	where := func(crd *schema.Definition) string {
		if crd == nil {
			return "none"
		}
		return crd.Document.File + crd.Document.Build
	}
	for _, c := range []struct {
		name, before, after string
		want                []string
	}{
		{"by name, wherever they are", "a@1 b@2", "b@1 a@3", []string{"1 > 3", "2 > 1"}},
		{"removed and added", "a@1", "b@1", []string{"1 > none", "none > 1"}},
		{"editions by path", "a@main:stable/a a@main:next/a", "a@next/a a@stable/a", []string{"main:stable/a > stable/a", "main:next/a > next/a"}},
		{"editions by build", "a@a@old/x a@a@old/y", "a@a@new/y a@a@new/x", []string{"aold/x > anew/x", "aold/y > anew/y"}},
		{"an edition goes", "a@old/x/a a@old/y/a", "a@new/y/a", []string{"old/y/a > new/y/a", "old/x/a > none, spare"}},
		{"an edition comes", "a@old/y/a", "a@new/x/a a@new/y/a", []string{"old/y/a > new/y/a", "none > new/x/a, spare"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			var got []string
			for _, pair := range Pairs(editions(c.before), editions(c.after)) {
				got = append(got, fmt.Sprint(where(pair.Old), " > ", where(pair.New), map[bool]string{true: ", spare"}[pair.Spare]))
			}
			if diff := cmp.Diff(c.want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}
