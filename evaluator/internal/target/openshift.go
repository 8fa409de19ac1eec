package target

import (
	"slices"

	"github.com/crdpolicy/crdpolicy/internal/history"
	"github.com/crdpolicy/crdpolicy/internal/openapi"
)

// OpenShift 3 also serves most of its own kinds with apiVersion v1.
var (
	lastWithLegacyKinds     = history.NewRelease(3, 11)
	firstWithoutLegacyKinds = history.NewRelease(4, 1)
	neverLegacy             = [...]string{"BrokerTemplateInstance", "RangeAllocation", "TemplateInstance"}
)

// addOpenShiftAPIs adds OpenShift's own kinds. A release that is not in its history takes them, without their types,
// from the nearest one of the same major version.
func (c *catalog) addOpenShiftAPIs(t *Target, s *subject, own *history.APIs) {
	release := s.openShift.release
	model := own.Releases[len(own.Releases)-1]
	if i := slices.IndexFunc(own.Releases, func(r history.Release) bool { return r >= release }); i >= 0 {
		model = own.Releases[i]
	}
	for apiVersion, kinds := range own.Resources {
		for kind, timeline := range kinds {
			r := apiRecord{Kind: openapi.Kind{APIVersion: apiVersion, Kind: kind}, timeline: timeline}
			resource := timeline.At(model)
			if model != release {
				resource.Type = ""
			}
			if s.served != nil {
				resource = s.served[r.Kind]
			}
			if resource == (openapi.Resource{}) {
				continue
			}
			c.applyAPIRows(&r)
			api := r.describe(release)
			api.State, api.Type = Served, resource.Type
			put(&t.APIs, apiVersion, kind, api)
			if r.isListed(lastWithLegacyKinds) && !slices.Contains(neverLegacy[:], kind) {
				put(&t.APIs, "v1", kind, legacyForm(*api, apiVersion, release))
			}
		}
	}
}

func legacyForm(api API, apiVersion string, release history.Release) *API {
	api.Until, api.Removed = lastWithLegacyKinds.String(), firstWithoutLegacyKinds.String()
	if release >= firstWithoutLegacyKinds {
		api.State, api.Type, api.Replacement, api.Deprecated, api.Advice = Removed, "", apiVersion, "", ""
	}
	return &api
}
