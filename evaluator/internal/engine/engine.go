// Package engine compiles the rules and evaluates them. It knows no rule: it picks them by their METADATA.
package engine

import (
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/request"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
)

// Options configures an Engine.
type Options struct {
	// Policies are folders of a team's own Rego.
	Policies []string
	// Profile makes the engine run and time each rule alone.
	Profile bool
	// Portable evaluates as the other hosts do: in OPA's interpreter, with the visit in Rego, and every rule
	// whatever its triggers. It is slow, and there to prove that the short cuts change nothing.
	Portable bool
}

// Engine evaluates documents for any number of targets. It is safe for concurrent use.
type Engine struct {
	Catalog *Catalog

	options Options
	// mode is that of the built-in rules. A team's own are compiled at the start, and interpreted.
	mode     mode
	triggers triggers
	entries  []*ast.Term
	views    sync.Map // *target.Target to *view
	common   common
	times    []ruleClock
	defaults func() (runner, error)

	program      atomic.Pointer[program]
	compiling    sync.Mutex
	compilations int
}

type ruleClock struct{ runs, nanoseconds atomic.Int64 }

// partialCompilations is how often the engine compiles just the rules that it lacks, before it compiles them all.
// One small file needs a few rules, and a large tree must not compile again for each new kind.
const partialCompilations = 6

// New makes an engine of the built-in rules and those in options.Policies. A mistake in the latter is an error here.
func New(options Options) (*Engine, error) {
	builtIn, err := Builtin()
	if err != nil {
		return nil, err
	}
	catalog := builtIn
	for _, folder := range options.Policies {
		if catalog, err = catalog.withCustom(folder); err != nil {
			return nil, err
		}
	}
	if !options.Portable {
		catalog = catalog.With(map[string]string{
			VisitPackage:       packagePrefix + "hosts.evaluator.visit",
			SchemaVisitPackage: packagePrefix + "hosts.evaluator.schema_visit",
		})
	}
	e := &Engine{Catalog: catalog, options: options, mode: planned, times: make([]ruleClock, len(catalog.Rules))}
	if e.common.inputs = map[int][][]*ast.Term{}; options.Portable {
		e.mode = interpreted
	}
	if e.triggers, err = newTriggers(catalog.Rules); err != nil {
		return nil, err
	}
	for _, rule := range catalog.Rules {
		entry := rule.Entry()
		e.entries = append(e.entries, ast.ObjectTerm(
			item("id", ast.StringTerm(entry.ID)),
			item("category", ast.StringTerm(entry.Category)),
			item("name", ast.StringTerm(entry.Name)),
			item("effect", ast.StringTerm(string(entry.Effect))),
			item("severity", ast.StringTerm(string(entry.Severity))),
		))
	}
	e.program.Store(catalog.emptyProgram())
	e.defaults = sync.OnceValues(e.compileDefaults)
	own := slices.DeleteFunc(catalog.everyRule(), func(rule int) bool { return builtIn.packages[catalog.Rules[rule].Package] != nil })
	if len(own) == 0 {
		return e, nil
	}
	// A library that no rule uses must compile too.
	libraries := slices.DeleteFunc(slices.Sorted(maps.Keys(catalog.packages)), func(name string) bool { return builtIn.packages[name] != nil })
	p, err := catalog.compile(e.program.Load(), own, interpreted, libraries...)
	e.program.Store(p)
	return e, err
}

// Evaluate gives the findings in one request. facts may be nil.
func (e *Engine) Evaluate(ctx context.Context, asked request.Request, facts ast.Object) ([]request.Finding, error) {
	return e.Begin().Evaluate(ctx, asked, facts)
}

func (e *Engine) programWith(rules []int) (*program, error) {
	if p := e.program.Load(); !slices.ContainsFunc(rules, p.lacks) {
		return p, nil
	}
	e.compiling.Lock()
	defer e.compiling.Unlock()
	old := e.program.Load()
	missing := slices.DeleteFunc(slices.Clone(rules), old.has)
	if len(missing) == 0 {
		return old, nil
	}
	if e.compilations++; e.compilations > partialCompilations {
		missing = slices.DeleteFunc(e.Catalog.everyRule(), old.has)
	}
	p, err := e.Catalog.compile(old, missing, e.mode)
	if err == nil {
		e.program.Store(p)
	}
	return p, err
}

func (e *Engine) viewOf(t *target.Target) *view {
	entry, known := e.views.Load(t)
	if !known {
		entry, _ = e.views.LoadOrStore(t, newView(t, len(e.Catalog.Rules), &e.common))
	}
	v, _ := entry.(*view)
	return v
}

// Profile calls report with the time spent in each rule that has run, if Options.Profile was set.
func (e *Engine) Profile(report func(rule string, runs int, spent time.Duration)) {
	for i, rule := range e.Catalog.Rules {
		if runs := e.times[i].runs.Load(); runs > 0 {
			report(rule.ID, int(runs), time.Duration(e.times[i].nanoseconds.Load()))
		}
	}
}
