package pipeline

import (
	"cmp"
	"context"
	"hash/maphash"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unique"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/engine"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
)

// names keeps a few words of every object, to find those of one kind and name under different apiVersions.
// Objects are compared within a build or a folder: trees are full of other editions and overlays.
type names struct {
	mutex   sync.Mutex
	entries []named
}

type named struct {
	key         uint64
	apiVersion  unique.Handle[string]
	file        string
	task        *task
	place, line int
}

var seed = maphash.MakeSeed()

func (n *names) add(t *task, documents []*manifest.Document) {
	type key struct {
		target                                       *target.Target
		within, origin, group, kind, namespace, name string
	}
	n.mutex.Lock()
	defer n.mutex.Unlock()
	for place, document := range documents {
		id := document.Identity()
		// A cluster holds each object once, and a live object has no file.
		if id.Name == "" || document.File == "" {
			continue
		}
		alike := key{t.environment.Target, within(document), document.Origin, customGroup(id.APIVersion), id.Kind, id.Namespace, id.Name}
		n.entries = append(n.entries, named{
			key:        maphash.Comparable(seed, alike),
			apiVersion: unique.Make(id.APIVersion),
			file:       document.File, task: t, place: place, line: document.Line,
		})
	}
}

// customGroup is empty for Kubernetes' own groups, between which kinds have moved.
func customGroup(apiVersion string) string {
	group, _, _ := strings.Cut(apiVersion, "/")
	if !strings.Contains(group, ".") || strings.HasSuffix(group, ".k8s.io") {
		return ""
	}
	return group
}

// within names what is applied together with the document.
func within(document *manifest.Document) string {
	return cmp.Or(document.Build, filepath.Dir(document.File))
}

// clash is the documents of one task that have earlier namesakes, with those for each.
type clash struct {
	revisit
	earlier [][]named
}

// clashes pairs the first document under each apiVersion with the first under each earlier one.
func (n *names) clashes() []*clash {
	slices.SortFunc(n.entries, func(a, b named) int {
		return cmp.Or(cmp.Compare(a.key, b.key), cmp.Compare(a.task.order, b.task.order), cmp.Compare(a.place, b.place))
	})
	var clashes []*clash
	byTask := map[*task]*clash{}
	var earlier []named
	for _, entry := range n.entries {
		if len(earlier) > 0 && earlier[0].key != entry.key {
			earlier = earlier[:0]
		}
		if slices.ContainsFunc(earlier, func(other named) bool { return other.apiVersion == entry.apiVersion }) {
			continue
		}
		if len(earlier) > 0 {
			c := byTask[entry.task]
			if c == nil {
				c = &clash{revisit: revisit{task: entry.task}}
				byTask[entry.task], clashes = c, append(clashes, c)
			}
			c.places, c.earlier = append(c.places, entry.place), append(c.earlier, slices.Clone(earlier))
		}
		if len(earlier) < maxRivals {
			earlier = append(earlier, entry)
		}
	}
	return clashes
}

func (r *run) judgeNamesakes(ctx context.Context, c *clash) error {
	documents, err := c.documents(ctx)
	if err != nil {
		return err
	}
	for i, document := range documents {
		facts, judgement := namesakeFacts(document, c.earlier[i]), r.Engine.Begin(document)
		for _, on := range c.targets {
			findings, err := judgement.On(ctx, on, facts)
			if err != nil {
				return err
			}
			// The other rules have had their say.
			findings = slices.DeleteFunc(findings, func(f engine.Finding) bool { return !slices.Contains(f.Rule.Triggers, "facts.namesakes") })
			r.ledger.judgedAgain(c.task, document, outcome{target: on, findings: findings})
		}
	}
	return nil
}

func namesakeFacts(document *manifest.Document, earlier []named) ast.Object {
	others := make([]*ast.Term, len(earlier))
	for i, other := range earlier {
		others[i] = ast.ObjectTerm(
			ast.Item(ast.StringTerm("apiVersion"), ast.StringTerm(other.apiVersion.Value())),
			ast.Item(ast.StringTerm("file"), ast.StringTerm(other.file)),
			ast.Item(ast.StringTerm("line"), ast.InternedTerm(other.line)),
			ast.Item(ast.StringTerm("sameFile"), ast.InternedTerm(other.file == document.File)),
		)
	}
	return ast.NewObject(ast.Item(ast.StringTerm("namesakes"), ast.ArrayTerm(others...)))
}
