package apply

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
)

// Changes lists where two decoded objects differ, as deep as their shapes agree. Each has a "path", and an "old" and a
// "new" value unless that side has none. Quantities are compared by value, and one that falls has "shrinks".
func (m *Model) Changes(before, after object) []any {
	c := comparison{Model: m}
	c.compare(nil, before, after, target.Field{Type: m.typeOf(after)})
	return c.changes
}

type comparison struct {
	*Model
	changes []any
}

func (c *comparison) compare(path []any, before, after any, field target.Field) {
	if reflect.DeepEqual(before, after) {
		return
	}
	old, wasMap := before.(object)
	now, isMap := after.(object)
	oldItems, _ := before.([]any)
	items, _ := after.([]any)
	change, count := object{"path": slices.Clone(path)}, len(c.changes)
	switch {
	case (wasMap || before == nil) && (isMap || after == nil):
		keys := slices.AppendSeq(slices.Collect(maps.Keys(old)), maps.Keys(now))
		slices.Sort(keys)
		for _, key := range slices.Compact(keys) {
			c.compare(append(path, key), old[key], now[key], c.fieldBelow(field, key))
		}
		// An empty structure differs from none, and an empty map does not.
		if len(c.changes) > count || wasMap == isMap || field.In != "" {
			return
		}
	case len(items) == len(oldItems) && len(items) > 0:
		for i := range items {
			c.compare(append(path, int64(i)), oldItems[i], items[i], target.Field{Type: field.Type})
		}
		return
	case field.Type == target.Quantity:
		a, b := quantityOf(before), quantityOf(after)
		if a.Cmp(b) == 0 && before != nil && after != nil {
			return
		}
		change["shrinks"] = b.Cmp(a) < 0
	}
	fill(change, "old", before)
	fill(change, "new", after)
	c.changes = append(c.changes, change)
}

func (c *comparison) fieldBelow(field target.Field, key string) target.Field {
	if field.In != "" {
		return target.Field{Type: field.Type}
	}
	if typ := c.target.Types[field.Type]; typ != nil && typ.Fields[key] != nil {
		return *typ.Fields[key]
	}
	return target.Field{}
}

// quantityOf rounds up to thousandths, as a server does.
func quantityOf(value any) resource.Quantity {
	quantity, _ := resource.ParseQuantity(fmt.Sprint(value)) // It has been decoded already, or is absent.
	quantity.RoundUp(resource.Milli)
	return quantity
}
