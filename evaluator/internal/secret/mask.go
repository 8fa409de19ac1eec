package secret

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
)

// Mask gives a copy of an object in which Masked stands for each value that may be secret: those of a Secret at any
// depth, a generator's literals, a chart's values and the credentials of URLs. So it does for more, wherever they are.
func Mask(object map[string]any, more ...string) map[string]any {
	if object == nil {
		return nil
	}
	m := masker{}
	m.more.Add(more...)
	masked, _ := m.value(object, scope{}, true).(map[string]any)
	return masked
}

// MaskChange masks the two sides of a change so that they still differ where a value does, as `kubectl diff` has it.
// Either may be nil.
func MaskChange(before, after map[string]any, more ...string) (maskedBefore, maskedAfter map[string]any) {
	maskedBefore, maskedAfter = Mask(before, more...), Mask(after, more...)
	markChanged(before, after, maskedBefore, maskedAfter)
	return maskedBefore, maskedAfter
}

func markChanged(before, after, maskedBefore, maskedAfter any) (any, any) {
	switch old := maskedBefore.(type) {
	case string:
		if now, _ := maskedAfter.(string); now == old && !reflect.DeepEqual(before, after) {
			return old + " (before)", now + " (after)"
		}
	case map[string]any:
		now, _ := maskedAfter.(map[string]any)
		plainOld, _ := before.(map[string]any)
		plainNow, _ := after.(map[string]any)
		for key := range old {
			if _, isShared := now[key]; isShared {
				old[key], now[key] = markChanged(plainOld[key], plainNow[key], old[key], now[key])
			}
		}
	case []any:
		now, _ := maskedAfter.([]any)
		plainOld, _ := before.([]any)
		plainNow, _ := after.([]any)
		for i := range min(len(old), len(now), len(plainOld), len(plainNow)) {
			old[i], now[i] = markChanged(plainOld[i], plainNow[i], old[i], now[i])
		}
	}
	return maskedBefore, maskedAfter
}

// masker copies an object, and notes what it withholds and what it keeps.
type masker struct {
	more         Values
	hidden, kept []string
}

func (m *masker) value(value any, s scope, isRoot bool) any {
	switch value := value.(type) {
	case nil:
		return nil
	case map[string]any:
		return m.object(value, s.enter(fieldsOf(value), isRoot))
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = m.value(item, s, false)
		}
		return items
	case string:
		return m.text(value, s)
	}
	text := fmt.Sprint(value)
	if masked := m.text(text, s); masked != text {
		return masked
	}
	return value
}

func (m *masker) text(text string, s scope) string {
	if s.hides(text) {
		m.hidden = append(m.hidden, text)
		return Masked
	}
	text = m.more.replaceWhole(URLs(text))
	m.kept = append(m.kept, text)
	return text
}

func (m *masker) object(object map[string]any, s scope) map[string]any {
	masked := make(map[string]any, len(object))
	for _, key := range slices.Sorted(maps.Keys(object)) {
		shown := m.more.replaceWhole(key)
		if s.hidesKey(key, object[key] != nil) {
			m.hidden, shown = append(m.hidden, key), Masked
		}
		if _, isTaken := masked[shown]; isTaken {
			shown = fmt.Sprintf("%s (%d)", shown, len(masked))
		}
		m.kept = append(m.kept, shown)
		masked[shown] = m.value(object[key], s.at(key), false)
	}
	return masked
}

func fieldsOf(object map[string]any) fields {
	return func(key string) (string, bool) {
		value, found := object[key]
		text, _ := value.(string)
		return text, found
	}
}
