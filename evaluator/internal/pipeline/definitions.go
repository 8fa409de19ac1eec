package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/engine"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/schema"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/source"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

// role says where a CRD came from.
type role int

const (
	reported  role = iota // among the inputs
	nearby                // elsewhere in the repository
	supplied              // under --crds
	installed             // in the cluster that the target was captured from
)

// definition is a CRD with what each target makes of it. Its resources ask for that too, so it is judged once.
type definition struct {
	*schema.Definition
	task *task
	role role

	mutex     sync.Mutex
	judgement *engine.Judgement
	judged    map[*target.Target][]engine.Finding
}

// definitions holds the CRDs of a run. A chart can make other CRDs for each target, so each has its own index.
type definitions struct {
	engine  *engine.Engine
	indexes map[*target.Target]*schema.Index
	// captured holds the CRDs that come with a target. Those about to be applied replace them, so they rank last.
	captured map[*target.Target]func() *schema.Index

	mutex sync.Mutex
	all   map[*schema.Definition]*definition
	// byName holds the CRDs under each of their group's names that they claim.
	byName map[claim][]*definition
}

// claim is a name within an API group, in lower case.
type claim struct{ group, name string }

// claims lists the CRD's names, so that it is not compared with every other of its group.
func (d *definition) claims() []claim {
	claims := []claim{{d.Group, strings.ToLower(d.Kind)}, {d.Group, strings.ToLower(d.Kind + "List")}}
	add := func(name *ast.Term) {
		if text, isText := name.Value.(ast.String); isText && text != "" {
			claims = append(claims, claim{d.Group, strings.ToLower(string(text))})
		}
	}
	for _, field := range []string{"plural", "singular", "listKind", "shortNames"} {
		if value := d.Document.Get(manifest.NewPath("spec", "names", field)); value == nil {
			continue
		} else if list, isList := value.Value.(*ast.Array); isList {
			list.Foreach(add)
		} else {
			add(value)
		}
	}
	return claims
}

func newDefinitions(e *engine.Engine, targets []*target.Target) *definitions {
	d := &definitions{
		engine:   e,
		indexes:  map[*target.Target]*schema.Index{},
		captured: map[*target.Target]func() *schema.Index{},
		all:      map[*schema.Definition]*definition{},
		byName:   map[claim][]*definition{},
	}
	for _, t := range targets {
		d.indexes[t] = &schema.Index{}
		d.captured[t] = sync.OnceValue(func() *schema.Index { return d.readCaptured(t) })
	}
	return d
}

func (d *definitions) readCaptured(t *target.Target) *schema.Index {
	index := &schema.Index{}
	for _, encoded := range t.CRDs {
		for _, document := range manifest.Parse("", 1, encoded) {
			if crd := schema.NewDefinition(document); crd != nil {
				index.Add(crd, false)
				d.register(&definition{Definition: crd, role: installed})
			}
		}
	}
	return index
}

// readDefinitions takes the CRDs out of units that are not reported on.
func (r *run) readDefinitions(ctx context.Context, units source.Units, as role) error {
	if units == nil {
		return nil
	}
	read := func(ctx context.Context, t *task) error {
		batch, err := t.load(ctx)
		for _, document := range batch.Documents {
			if as == supplied && document.Object == nil && len(document.Problems) > 0 {
				problem := document.Problems[0]
				return fmt.Errorf("reading CRDs: %s:%d: %s", document.File, problem.At.Line, problem.Detail)
			}
			r.definitions.add(t, document, as)
		}
		return err
	}
	var charts []*task
	if err := parallel(ctx, r.tasks(units, nil, &charts), read); err != nil {
		return err
	}
	return parallel(ctx, r.forEachTarget(charts), read)
}

// add takes the document if it is a CRD.
func (d *definitions) add(t *task, document *manifest.Document, as role) bool {
	crd := schema.NewDefinition(document)
	if crd == nil {
		return false
	}
	for on, index := range d.indexes {
		if t.environment.Target == nil || t.environment.Target == on {
			index.Add(crd, as == supplied)
		}
	}
	d.register(&definition{Definition: crd, task: t, role: as})
	return true
}

func (d *definitions) register(crd *definition) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.all[crd.Definition] = crd
	if crd.role == reported || crd.role == nearby {
		for _, name := range crd.claims() {
			d.byName[name] = append(d.byName[name], crd)
		}
	}
}

func inInputOrder(a, b *definition) int {
	return cmp.Or(cmp.Compare(a.Document.File, b.Document.File), cmp.Compare(a.Document.Line, b.Document.Line),
		cmp.Compare(a.Document.Text("metadata", "name"), b.Document.Text("metadata", "name")), cmp.Compare(a.task.order, b.task.order))
}

// reported gives the CRDs among the inputs. It is called once all are in.
func (d *definitions) reported() []*definition {
	return slices.DeleteFunc(slices.Collect(maps.Values(d.all)), func(crd *definition) bool { return crd.role != reported })
}

func (d *definitions) servedAPIs(t *target.Target) []string {
	return slices.Concat(d.indexes[t].ServedAPIs(), d.captured[t]().ServedAPIs())
}

func (d *definitions) lookup(resource *manifest.Document, t *target.Target) []*definition {
	found := d.indexes[t].Lookup(resource)
	if len(found) == 0 {
		found = d.captured[t]().Lookup(resource)
	}
	d.mutex.Lock()
	defer d.mutex.Unlock()
	editions := make([]*definition, len(found))
	for i, crd := range found {
		editions[i] = d.all[crd]
	}
	return editions
}

func (d *definitions) refused(ctx context.Context, crd *definition, t *target.Target) (bool, error) {
	if crd.role == installed {
		return false, nil
	}
	findings, err := d.findings(ctx, crd, t)
	o := outcome{findings: findings}
	o.excuse(crd.Document)
	return slices.ContainsFunc(o.findings, func(f engine.Finding) bool { return f.Effect == result.Rejected && f.Severity == result.Error }), err
}

func (d *definitions) findings(ctx context.Context, crd *definition, t *target.Target) ([]engine.Finding, error) {
	crd.mutex.Lock()
	defer crd.mutex.Unlock()
	if findings, known := crd.judged[t]; known {
		return findings, nil
	}
	if crd.judgement == nil {
		crd.judgement, crd.judged = d.engine.Begin(crd.Document), map[*target.Target][]engine.Finding{}
	}
	findings, err := crd.judgement.On(ctx, t, d.factsOf(ctx, crd, t))
	if err == nil {
		crd.judged[t] = findings
	}
	return findings, err
}

// factsOf gives the CRD's own facts and, as facts.neighbours, the names of its rivals.
func (d *definitions) factsOf(ctx context.Context, crd *definition, t *target.Target) ast.Object {
	all := ast.NewObject()
	if api := t.APIs[crd.Document.Text("apiVersion")][crd.Document.Text("kind")]; api == nil || api.State != target.Served {
		return all
	}
	if own := crd.OwnFacts(ctx, t); own != nil {
		own.Foreach(all.Insert)
	}
	var neighbours []*ast.Term
	for _, other := range d.rivals(crd) {
		if on := other.task.environment.Target; on == nil || on == t {
			neighbours = append(neighbours, neighbour(other.Document))
		}
	}
	if neighbours != nil {
		all.Insert(ast.StringTerm("neighbours"), ast.ArrayTerm(neighbours...))
	}
	return all
}

// rivals gives the earlier CRDs that share a name with this one and are no edition of it.
func (d *definitions) rivals(crd *definition) []*definition {
	if crd.role != reported {
		return nil
	}
	var rivals []*definition
	for _, name := range crd.claims() {
		for _, other := range d.byName[name] {
			if other.Document.Text("metadata", "name") != crd.Document.Text("metadata", "name") && inInputOrder(other, crd) < 0 {
				rivals = append(rivals, other)
			}
		}
	}
	slices.SortFunc(rivals, inInputOrder)
	rivals = slices.Compact(rivals)
	return rivals[:min(len(rivals), maxRivals)]
}

// maxRivals keeps a folder of test CRDs, all of one kind, from giving a finding for each pair.
const maxRivals = 8

func neighbour(other *manifest.Document) *ast.Term {
	return ast.ObjectTerm(
		ast.Item(ast.StringTerm("name"), ast.StringTerm(other.Text("metadata", "name"))),
		ast.Item(ast.StringTerm("names"), cmp.Or(other.Get(manifest.NewPath("spec", "names")), ast.InternedEmptyObject)),
		ast.Item(ast.StringTerm("file"), ast.StringTerm(other.File)),
		ast.Item(ast.StringTerm("line"), ast.InternedTerm(other.Line)),
	)
}
