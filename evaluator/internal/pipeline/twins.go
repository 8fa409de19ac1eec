package pipeline

import (
	"cmp"
	"hash/maphash"
	"iter"
	"path/filepath"
	"strings"
	"unique"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/request"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
)

// twin is the first object of a kind and name under one apiVersion.
type twin struct {
	apiVersion unique.Handle[string]
	file       string
	line       int
	next       *twin
}

// maxTwins keeps many versions of one object from giving a finding for each pair.
const maxTwins = 8

var seed = maphash.MakeSeed()

// withTwins gives facts.twins to an object that was written under another apiVersion before. Objects are compared
// within a build or a folder: trees are full of other editions and overlays.
func withTwins(batches request.Batches) iter.Seq2[work, error] {
	return func(yield func(work, error) bool) {
		first := map[uint64]*twin{}
		for group, err := range batches {
			w := work{batches: group}
			for _, batch := range group {
				var previous *manifest.Document
				for _, r := range batch.Requests {
					if r.Object == previous || r.Operation == request.Delete {
						continue
					}
					previous = r.Object
					if twins := meet(first, r, batch.Build.PerTarget); twins != nil {
						if w.facts == nil {
							w.facts = map[*manifest.Document]ast.Object{}
						}
						w.facts[r.Object] = ast.NewObject(ast.Item(ast.InternedTerm("twins"), ast.ArrayTerm(twins...)))
					}
				}
			}
			if !yield(w, err) {
				return
			}
		}
	}
}

// meet notes an object, and gives its earlier twins if it is the first under its apiVersion.
func meet(first map[uint64]*twin, r request.Request, perTarget bool) (twins []*ast.Term) {
	type key struct {
		target                                                *target.Target
		cluster, within, origin, group, kind, namespace, name string
	}
	d := r.Object
	id := d.Identity()
	// A cluster holds each object once, and a live object has no file.
	if id.Name == "" || d.File == "" || d.Object == nil {
		return nil
	}
	alike := key{nil, r.Cluster, cmp.Or(d.Build, filepath.Dir(d.File)), d.Origin, d.Group(), id.Kind, id.Namespace, id.Name}
	if perTarget {
		alike.target = r.Target
	}
	// Kinds have moved between Kubernetes' own groups.
	if !strings.Contains(alike.group, ".") || strings.HasSuffix(alike.group, ".k8s.io") {
		alike.group = ""
	}
	hash, apiVersion := maphash.Comparable(seed, alike), unique.Make(id.APIVersion)
	for other := first[hash]; other != nil; other = other.next {
		if other.apiVersion == apiVersion {
			return nil
		}
		twins = append(twins, ast.ObjectTerm(
			ast.InternedItem("apiVersion", other.apiVersion.Value()), ast.InternedItem("file", other.file),
			ast.InternedItem("line", other.line), ast.InternedItem("sameFile", other.file == d.File),
		))
	}
	if len(twins) < maxTwins {
		first[hash] = &twin{apiVersion, d.File, d.Line, first[hash]}
	}
	return twins
}
