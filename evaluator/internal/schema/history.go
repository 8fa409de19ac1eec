package schema

import (
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/model"
	"k8s.io/apiserver/pkg/cel/common"
)

// history is what the stored object had in the place of a value. The zero value is that of a create.
type history struct {
	// old is oldSelf, or nil if there is none.
	old any
	// uncertain says that a conversion webhook made the real old value, so rules that read it cannot be judged.
	uncertain bool
	ratchet   ratchet
}

func (h history) key(name string) history {
	fields, _ := h.old.(map[string]any)
	return history{fields[name], h.uncertain, h.ratchet.key(name)}
}

// items gives the history of each item of a list. Only a map list pairs items with old ones, by their keys.
func (h history) items(list *structural.Structural) func(index int, item any) history {
	stored, _ := h.old.([]any)
	byKey := common.MakeMapList(&model.Structural{Structural: list}, stored)
	return func(index int, item any) history {
		return history{byKey.Get(item), h.uncertain, h.ratchet.index(index)}
	}
}

// ratchet follows a value and its stored one down a schema, to forgive the faults of what is unchanged.
// The zero value forgives nothing.
type ratchet struct {
	// current is nil where the value has no stored one. parent is then the nearest around it that has.
	current, parent *common.CorrelatedObject
}

func newRatchet(object, old map[string]any, root *structural.Structural) ratchet {
	return ratchet{current: common.NewCorrelatedObject(object, old, &model.Structural{Structural: root})}
}

func (r ratchet) key(name string) ratchet {
	switch {
	case r.current == nil:
		return r
	case r.parent == nil && (name == "apiVersion" || name == "kind"):
		return ratchet{} // conversion hides their changes
	default:
		return ratchet{r.current.Key(name), r.current}
	}
}

func (r ratchet) index(i int) ratchet {
	if r.current == nil {
		return r
	}
	return ratchet{r.current.Index(i), r.current}
}

func (r ratchet) forgivesRule() bool {
	if r.current != nil {
		return r.current.CachedDeepEqual()
	}
	return r.parent.CachedDeepEqual()
}
