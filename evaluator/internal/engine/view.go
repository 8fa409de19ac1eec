package engine

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/visit"
)

// view is a target as the rules see it. Its parts become Rego values only when a rule that reads them is about to run:
// the types are most of a target, and only the words for a fault need them.
type view struct {
	visitor *visit.Visitor
	parts   map[string]func() (*ast.Term, error)

	mutex sync.RWMutex
	// term holds the parts that the prepared rules read.
	term     *ast.Term
	prepared []bool
	// classes has a number for each prepared rule. Targets that are alike in all that the rule tests have the same.
	classes []int
	common  *common
}

// common is what the views of one engine share.
type common struct {
	mutex sync.Mutex
	// inputs holds, by rule and class, the values in a target that can decide whether the rule finds anything.
	inputs map[int][][]*ast.Term
	// types holds each type as a Rego value, by its JSON. Most are the same in many releases.
	types sync.Map
}

func (c *common) classOf(rule int, inputs []*ast.Term) int {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	class := slices.IndexFunc(c.inputs[rule], func(other []*ast.Term) bool {
		return slices.EqualFunc(inputs, other, func(a, b *ast.Term) bool {
			// A hash is at hand for big values, and spares comparing those that differ.
			return a == b || a != nil && b != nil && a.Hash() == b.Hash() && a.Equal(b)
		})
	})
	if class < 0 {
		class, c.inputs[rule] = len(c.inputs[rule]), append(c.inputs[rule], inputs)
	}
	return class
}

func (c *common) typesTerm(types map[string]*target.Type) (*ast.Term, error) {
	all := ast.NewObjectWithCapacity(len(types))
	for name, typ := range types {
		text, err := json.Marshal(typ)
		known, isKnown := c.types.Load(string(text))
		if !isKnown && err == nil {
			known, err = jsonTerm(json.RawMessage(text))
			c.types.Store(string(text), known)
		}
		term, _ := known.(*ast.Term)
		if err != nil {
			return nil, err
		}
		all.Insert(ast.StringTerm(name), term)
	}
	return ast.NewTerm(all), nil
}

// wordsOnly are the parts of a target that rules put in messages and never test.
var wordsOnly = []string{"title", "client"}

func newView(t *target.Target, rules int, shared *common) *view {
	v := &view{
		visitor:  visit.New(t),
		parts:    map[string]func() (*ast.Term, error){},
		term:     ast.ObjectTerm(),
		prepared: make([]bool, rules),
		classes:  make([]int, rules),
		common:   shared,
	}
	for field, value := range reflect.ValueOf(*t).Fields() {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name != "-" && (options != "omitempty" || !value.IsZero()) {
			v.parts[name] = sync.OnceValues(func() (*ast.Term, error) { return jsonTerm(value.Interface()) })
		}
	}
	v.parts["types"] = sync.OnceValues(func() (*ast.Term, error) { return shared.typesTerm(t.Types) })
	return v
}

// prepare gives the target with at least the parts that the rules read.
func (v *view) prepare(p *program, rules []int) (*ast.Term, error) {
	v.mutex.RLock()
	term, ready := v.term, !slices.ContainsFunc(rules, func(rule int) bool { return !v.prepared[rule] })
	v.mutex.RUnlock()
	if ready {
		return term, nil
	}

	v.mutex.Lock()
	defer v.mutex.Unlock()
	for _, rule := range rules {
		if v.prepared[rule] {
			continue
		}
		var inputs []*ast.Term
		for _, path := range p.reads[rule].Target {
			if err := v.load(path); err != nil {
				return nil, err
			}
			if len(path) == 0 || !slices.Contains(wordsOnly, path[0]) {
				inputs = append(inputs, v.at(path))
			}
		}
		v.prepared[rule], v.classes[rule] = true, v.common.classOf(rule, inputs)
	}
	return v.term, nil
}

// whole gives the target with all its parts.
func (v *view) whole() (*ast.Term, error) {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	err := v.load(nil)
	return v.term, err
}

// load adds the parts that the path can reach. Evaluations may hold the old term, so it makes a new one.
func (v *view) load(path []string) error {
	for name, part := range v.parts {
		key := ast.StringTerm(name)
		if len(path) > 0 && path[0] != name || v.term.Get(key) != nil {
			continue
		}
		value, err := part()
		if err != nil {
			return fmt.Errorf("the target's %s: %w", name, err)
		}
		loaded, _ := v.term.Value.(ast.Object)
		extended := ast.NewObject(ast.Item(key, value))
		loaded.Foreach(extended.Insert)
		v.term = ast.NewTerm(extended)
	}
	return nil
}

func (v *view) at(path []string) *ast.Term {
	term := v.term
	for _, key := range path {
		if term = term.Get(ast.StringTerm(key)); term == nil {
			break
		}
	}
	return term
}
