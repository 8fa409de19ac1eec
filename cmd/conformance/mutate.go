package main

import (
	"context"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/crdpolicy/crdpolicy/internal/probes"
)

// mutate makes objects that nobody chose, asks a server about them, and scores crdpolicy on its answers.
func mutate(ctx context.Context, assets string, parents []*probes.Probe, seed uint64, count int, show bool, out io.Writer) error {
	mutants, err := mutantsOf(parents, seed, count)
	if err == nil {
		err = record(ctx, assets, mutants, true, io.Discard)
	}
	if err != nil {
		return err
	}
	all, err := compare(ctx, mutants, nil)
	if err != nil {
		return err
	}
	text := table(all)
	for _, d := range disagreements(all) {
		if name, _, _ := strings.Cut(d.id, "#"); show {
			text += fmt.Sprintf("%s\n  %s\n", d, mutants[slices.IndexFunc(mutants, func(p *probes.Probe) bool { return p.Name == name })].Text)
		}
	}
	_, err = io.WriteString(out, text)
	return err
}

// spot is one value in an object, with the means to replace it. A nil replacement removes a field.
type spot struct {
	key     string
	value   any
	replace func(any)
}

func spotsIn(key string, value any) (spots []spot) {
	switch container := value.(type) {
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(container)) {
			spots = append(spots, spot{name, container[name], func(v any) {
				if container[name] = v; v == nil {
					delete(container, name)
				}
			}})
			spots = append(spots, spotsIn(name, container[name])...)
		}
	case []any:
		for i, item := range container {
			spots = append(spots, spot{key + "[]", item, func(v any) { container[i] = v }})
			spots = append(spots, spotsIn(key+"[]", item)...)
		}
	}
	return spots
}

// mutantsOf changes one value in each copy of a built-in object that some server accepts.
func mutantsOf(parents []*probes.Probe, seed uint64, count int) ([]*probes.Probe, error) {
	var accepted []*probes.Document
	seen := map[string][]any{}
	for _, probe := range parents {
		for _, d := range probe.Documents {
			if d.Family != probes.Builtin {
				continue
			}
			for _, s := range spotsIn("", d.Object.Object) {
				seen[s.key] = append(seen[s.key], s.value)
			}
			if slices.ContainsFunc(slices.Collect(maps.Values(d.Verdicts)), func(v probes.Verdict) bool { return v.Answer == probes.Accepted }) {
				accepted = append(accepted, d)
			}
		}
	}
	random := rand.New(rand.NewPCG(seed, 0))
	var mutants []*probes.Probe
	for len(mutants) < count && len(accepted) > 0 {
		object := accepted[random.IntN(len(accepted))].Object.DeepCopy()
		kind, name := object.GroupVersionKind(), object.GetName()
		spots := spotsIn("", object.Object)
		chosen := spots[random.IntN(len(spots))]
		chosen.replace(changed(random, chosen.value, seen[chosen.key]))
		// For a Service with a bad name, a server tries every address of its range before it answers.
		if object.GroupVersionKind() != kind || kind.Kind == "Service" && object.GetName() != name {
			continue
		}
		text, err := json.Marshal(object.Object)
		if err != nil {
			return nil, err
		}
		mutant, err := probes.New(fmt.Sprintf("mutants/%d.yaml", len(mutants)), text)
		if err != nil {
			return nil, err
		}
		mutants = append(mutants, mutant)
	}
	return mutants, nil
}

// changed gives nothing, a value that is on the edge of some check, or what another object has under the same key.
func changed(random *rand.Rand, value any, others []any) any {
	other := runtime.DeepCopyJSONValue(others[random.IntN(len(others))])
	if choice := random.IntN(6); choice == 0 {
		return nil
	} else if choice <= 2 {
		return other
	}
	switch v := runtime.DeepCopyJSONValue(value).(type) {
	case string:
		texts := []string{"", "A", "a_b", "a.b", "-a", "a/b", "/a", "../a", "a b", "*", "0", "1.5", "150%", "10.0.0.1", "fd00::1", strings.Repeat("a", 64), strings.ToLower(v), v + "."}
		return texts[random.IntN(len(texts))]
	case int64:
		return []int64{0, -1, 1, v + 1, 101, 65536, 1 << 31}[random.IntN(7)]
	case bool:
		return !v
	case []any:
		return append(v, v[:min(len(v), 1)]...)
	case map[string]any:
		if fields, isMap := other.(map[string]any); isMap {
			maps.Copy(v, fields)
		}
		return v
	}
	return other
}
