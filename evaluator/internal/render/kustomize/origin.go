package kustomize

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
)

// Kustomize can tell where each object came from, but then notes every transformer on every object, which doubles its
// time. So objects are first matched by kind and name with those that the kustomizations list, and kustomize is asked
// only where that leaves a doubt.

// origin is where an object is written.
type origin struct {
	// File is the real path of its file, or of the kustomization that generates it.
	File      string
	Line      int
	Generated bool
}

// listed is an object as a kustomization brings it in.
type listed struct {
	origin
	name, namespace string
	// copies counts how often the build reads it, less the built objects that were matched with it.
	copies int
}

// list notes the objects of a kustomization's own files and generators.
func (g *guard) list(k *Kustomization) {
	add := func(kind string, entry listed) {
		at := slices.IndexFunc(g.listed[kind], func(other *listed) bool { return other.origin == entry.origin && other.name == entry.name })
		if at < 0 {
			at, g.listed[kind] = len(g.listed[kind]), append(g.listed[kind], &entry)
		}
		g.listed[kind][at].copies++
	}
	for _, reference := range k.spec.Resources {
		path := filepath.Join(k.Dir(), reference)
		chart, isInflated := g.inflated[path]
		text, from := chart.text, origin{File: cmp.Or(chart.kustomization, path), Generated: chart.kustomization != ""}
		if !isInflated {
			from.File = g.host.Files.RealPath(path)
			text, _ = render.ReadFile(g.host.Files, path) // A folder has no text, and kustomize reports any other failure.
		}
		for _, d := range manifest.Parse("", 1, text) {
			if !from.Generated {
				from.Line = d.Line
			}
			add(d.Text("kind"), listed{origin: from, name: d.Text("metadata", "name"), namespace: d.Text("metadata", "namespace")})
		}
	}
	generate := func(kind string, generator types.GeneratorArgs) {
		if generator.Behavior != "merge" && generator.Behavior != "replace" {
			from := origin{g.host.Files.RealPath(k.File), render.LineOf(k.text, "name: "+generator.Name), true}
			add(kind, listed{origin: from, name: generator.Name, namespace: generator.Namespace})
		}
	}
	for _, generator := range k.spec.ConfigMapGenerator {
		generate("ConfigMap", generator.GeneratorArgs)
	}
	for _, generator := range k.spec.SecretGenerator {
		generate("Secret", generator.GeneratorArgs)
	}
}

// originOf reports whether the answer is beyond doubt, which it is if kustomize has been asked.
func (g *guard) originOf(r *resource.Resource) (found origin, isCertain bool) {
	found = origin{File: filepath.Join(g.root, "kustomization.yaml"), Generated: true}
	candidates := g.listed[r.GetKind()]
	// A patch may have replaced the annotation that holds the origin.
	if stated, _ := r.GetOrigin(); stated != nil && g.asksOrigins {
		found.File, found.Generated = g.host.Files.RealPath(filepath.Join(g.root, cmp.Or(stated.Path, stated.ConfiguredIn))), stated.Path == ""
		if chart := g.inflated[found.File]; chart.kustomization != "" {
			found.File, found.Generated = chart.kustomization, true
		}
		if candidates = slices.DeleteFunc(slices.Clone(candidates), func(c *listed) bool { return c.File != found.File }); len(candidates) == 1 {
			return candidates[0].origin, true
		}
	}
	best, isTied := closest(candidates, r.GetName(), r.GetNamespace())
	// A transformer gives a Namespace a whole new name.
	if best == nil && len(candidates) == 1 {
		best = candidates[0]
	} else if best == nil {
		return found, g.asksOrigins
	}
	best.copies--
	return best.origin, g.asksOrigins || !isTied && best.copies >= 0
}

// closest gives the object whose name is the longest part of a built one's, which may have gained a prefix, a suffix
// and a namespace.
func closest(candidates []*listed, name, namespace string) (best *listed, isTied bool) {
	bestScore := 0
	for _, candidate := range candidates {
		score := 2 * len(candidate.name)
		if candidate.namespace == namespace {
			score++
		}
		if score >= bestScore && strings.Contains(name, candidate.name) {
			if isTied = score == bestScore; !isTied {
				best, bestScore = candidate, score
			}
		}
	}
	return best, isTied
}
