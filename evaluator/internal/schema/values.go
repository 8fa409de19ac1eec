package schema

import (
	"bytes"
	"encoding/json"
	"fmt"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
)

// objectAt, like the functions below, takes a value of any shape.
func objectAt(value ast.Value, keys ...string) ast.Object {
	object, _ := manifest.ValueAt(value, keys...).(ast.Object)
	return object
}

func textAt(value ast.Value, keys ...string) string {
	text, _ := manifest.ValueAt(value, keys...).(ast.String)
	return string(text)
}

func flagAt(value ast.Value, keys ...string) bool {
	flag, _ := manifest.ValueAt(value, keys...).(ast.Boolean)
	return bool(flag)
}

func itemsAt(value ast.Value, keys ...string) []ast.Value {
	list, ok := manifest.ValueAt(value, keys...).(*ast.Array)
	if !ok {
		return nil
	}
	items := make([]ast.Value, list.Len())
	for i := range items {
		items[i] = list.Elem(i).Value
	}
	return items
}

// gather runs compute and hands its result to Rego. The libraries may panic on a CRD that no server would
// store; that becomes the one fact under failureKey, so that the run goes on and nothing passes unseen.
func gather[T any](failureKey string, compute func() T) (facts ast.Object) {
	fail := func(cause any) ast.Object {
		return ast.NewObject(ast.Item(ast.StringTerm(failureKey), ast.StringTerm(fmt.Sprint(cause))))
	}
	defer func() {
		if cause := recover(); cause != nil {
			facts = fail(cause)
		}
	}()

	encoded, err := json.Marshal(compute())
	if err != nil {
		return fail(err)
	}
	value, err := ast.ValueFromReader(bytes.NewReader(encoded))
	if err != nil {
		return fail(err)
	}
	return objectAt(value)
}

// memo computes the value for each key once, however many goroutines ask. The zero value is ready.
type memo[K comparable, V any] struct {
	mutex  sync.Mutex
	values map[K]func() V
}

func (m *memo[K, V]) get(key K, compute func() V) V {
	m.mutex.Lock()
	value, ok := m.values[key]
	if !ok {
		if m.values == nil {
			m.values = map[K]func() V{}
		}
		value = sync.OnceValue(compute)
		m.values[key] = value
	}
	m.mutex.Unlock()
	return value()
}
