// Package history is the stored form of bundles/history: one record for each API, field and feature gate,
// with the releases where it changes.
package history

import (
	"slices"

	"github.com/crdpolicy/crdpolicy/internal/openapi"
)

// The files of bundles/history.
const (
	KubernetesFile = "kubernetes.json"
	OpenShiftFile  = "openshift.json"
	GatesFile      = "gates.json"
	LifecycleFile  = "lifecycle.json"
)

// APIs is the history of a distribution's kinds and types.
type APIs struct {
	Header
	// Releases are those that were merged, oldest first.
	Releases []Release `json:"releases"`
	// Resources is keyed by apiVersion and kind.
	Resources map[string]map[string]Timeline[openapi.Resource] `json:"resources"`
	// Types is keyed by type and field. A type with no fields has no record.
	Types map[string]map[string]Timeline[openapi.Shape] `json:"types"`
}

// Merge records what one release offers, in place of what was known of it. The order of merges does not matter.
func (h *APIs) Merge(release Release, surface openapi.Surface) {
	if at, found := slices.BinarySearch(h.Releases, release); !found {
		h.Releases = slices.Insert(h.Releases, at, release)
	}
	resources := map[string]map[string]openapi.Resource{}
	for kind, resource := range surface.Resources {
		put(resources, kind.APIVersion, kind.Kind, resource)
	}
	h.Resources = merge(h.Resources, h.Releases, release, resources)
	h.Types = merge(h.Types, h.Releases, release, surface.Types)
}

func merge[T comparable](
	records map[string]map[string]Timeline[T], known []Release, release Release, values map[string]map[string]T,
) map[string]map[string]Timeline[T] {
	merged := map[string]map[string]Timeline[T]{}
	update := func(outer, inner string) {
		if timeline := records[outer][inner].with(known, release, values[outer][inner]); len(timeline) > 0 {
			put(merged, outer, inner, timeline)
		}
	}
	for outer, group := range records {
		for inner := range group {
			update(outer, inner)
		}
	}
	for outer, group := range values {
		for inner := range group {
			update(outer, inner)
		}
	}
	return merged
}

func put[T any](table map[string]map[string]T, outer, inner string, value T) {
	if table[outer] == nil {
		table[outer] = map[string]T{}
	}
	table[outer][inner] = value
}

// Gates is the history of the feature gates.
type Gates struct {
	Header
	Gates map[string]Timeline[Stage] `json:"gates"`
}

// Stage is the state of a gate in a release that has its switch.
type Stage struct {
	Stage  string `json:"stage"` // alpha, beta, stable or deprecated
	On     bool   `json:"on,omitempty"`
	Locked bool   `json:"locked,omitempty"`
}

// Lifecycles holds upstream's plans for its kinds, by the name of their type.
type Lifecycles struct {
	Header
	Kinds map[string]Lifecycle `json:"kinds"`
}

// Lifecycle is when a kind is deprecated and removed, whether that has happened or not.
type Lifecycle struct {
	Deprecated Release `json:"deprecated,omitempty"`
	Removed    Release `json:"removed,omitempty"`
}
