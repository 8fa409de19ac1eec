package summary

import (
	"cmp"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"sigs.k8s.io/yaml"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/request"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/secret"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

// mostDiffText bounds the text of all the diffs in a report.
const mostDiffText = 1 << 20

// changes gathers what a diff does to each object.
type changes struct {
	all  []result.Change
	size int
}

func (c *changes) add(v *request.Verdict, clusters []string) {
	d := v.Object
	if d.Object == nil || v.Unchanged || v.Spare {
		return
	}
	change := result.Change{Operation: result.Operation(v.Operation), Object: d.Identity(), File: d.File, Line: d.Line, Origin: d.Origin, Clusters: clusters}
	if v.Replaced {
		change.Operation = result.Replace
	}
	if c.size < mostDiffText {
		before, after := v.Old, d
		if v.Operation == request.Delete {
			before, after = d, nil
		}
		change.Diff = diffOf(before, after)
		c.size += len(change.Diff)
	}
	c.all = append(c.all, change)
}

// diffOf compares two objects with their secrets masked. Either may be nil.
func diffOf(before, after *manifest.Document) string {
	var objects [2]map[string]any
	var secrets []string
	for i, d := range []*manifest.Document{before, after} {
		if d != nil {
			objects[i], secrets = d.Unstructured(), append(secrets, d.Secrets...)
			manifest.DropBookkeeping(objects[i])
		}
	}
	objects[0], objects[1] = secret.MaskChange(objects[0], objects[1], secrets...)
	var texts [2]string
	for i, object := range objects {
		if text, err := yaml.Marshal(object); err == nil && object != nil {
			texts[i] = string(text)
		}
	}
	_, hunks, _ := strings.Cut(udiff.Unified("", "", texts[0], texts[1]), "\n+++ \n")
	return hunks
}

// list gives each change once, with all the clusters in which it is the same.
func (c *changes) list() []result.Change {
	type key struct {
		operation    result.Operation
		object       result.Object
		file, detail string
	}
	shown := map[key]string{}
	return append([]result.Change{}, fold(c.all, func(change *result.Change) (key, *[]string) {
		k := key{operation: change.Operation, object: change.Object, file: change.File}
		if change.Clusters == nil {
			k.detail = change.Origin
			return k, &change.Clusters
		}
		// One that came too late for a diff of its own goes with the first.
		shown[k] = cmp.Or(shown[k], change.Diff)
		k.detail = cmp.Or(change.Diff, shown[k])
		return k, &change.Clusters
	})...)
}
