package schema

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
)

func TestLookupPrefersTheNearestEdition(t *testing.T) {
	// A place is "FILE" or "FILE in BUILD", and an edition that begins with + is supplied.
	at := func(document *manifest.Document, place string) *manifest.Document {
		moved := *document
		moved.File, moved.Build, _ = strings.Cut(strings.TrimPrefix(place, "+"), " in ")
		return &moved
	}
	crd := withRoot(t, "1.34", "{}").Document
	absolute := must(filepath.Abs("a/crd.yaml"))
	for _, c := range []struct {
		name, resource string
		editions, want []string
	}{
		{"supplied", "a/x.yaml", []string{"a/x.yaml", "+far/crd.yaml"}, []string{"far/crd.yaml"}},
		{"the same file", "a/x.yaml", []string{"a/crd.yaml", "a/x.yaml"}, []string{"a/x.yaml"}},
		{"the same build", "a/x.yaml in prod", []string{"a/crd.yaml in test", "b/crd.yaml in prod"}, []string{"b/crd.yaml"}},
		{"the nearest branch", "v1/samples/x.yaml", []string{"crd.yaml", "v1/a/b/c/crd.yaml", "v2/crd.yaml"}, []string{"v1/a/b/c/crd.yaml"}},
		{"the nearest folder of it", "x.yaml", []string{"a/b/crd.yaml", "c/crd.yaml"}, []string{"c/crd.yaml"}},
		{"an absolute path", "a/x.yaml", []string{"b/crd.yaml", absolute}, []string{absolute}},
		{"a tie", "x.yaml", []string{"b/crd.yaml", "a/crd.yaml"}, []string{"a/crd.yaml", "b/crd.yaml"}},
		{"none", "x.yaml", nil, nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			var index Index
			for _, place := range c.editions {
				index.Add(NewDefinition(at(crd, place)), strings.HasPrefix(place, "+"))
			}
			var got []string
			for _, found := range index.Lookup(at(pool(t, ""), c.resource)) {
				got = append(got, found.Document.File)
			}
			if diff := cmp.Diff(c.want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestServedAPIs(t *testing.T) {
	var index Index
	index.Add(withSpec(t, crdV1, "versions: [{name: v2, served: true}, {name: v3}, {name: v1, served: true}]"), false)
	index.Add(withSpec(t, crdV1beta1, "version: v1"), false)
	index.Add(withSpec(t, crdV1, "versions: 7"), false)
	index.Add(NewDefinition(pool(t, "")), false)
	if got, want := index.ServedAPIs(), []string{"example.com/v1/Pool", "example.com/v2/Pool"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
