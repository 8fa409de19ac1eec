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

// steadyGroups have only gained fields, which the tables date, so a later release's types serve for an earlier one.
var steadyGroups = [...]string{"apps.openshift.io/v1", "build.openshift.io/v1", "image.openshift.io/v1", "route.openshift.io/v1"}

// modelRelease is the first release of OpenShift's history that is not older than the given one, or else its last.
func modelRelease(own *history.APIs, release history.Release) history.Release {
	if i := slices.IndexFunc(own.Releases, func(r history.Release) bool { return r >= release }); i >= 0 {
		return own.Releases[i]
	}
	return own.Releases[len(own.Releases)-1]
}

// isAbsent says that a field of the model release is not yet in the target's.
func (c *typeCutter) isAbsent(owner use, field string) bool {
	return isOpenShiftType(owner.name) && slices.ContainsFunc(c.rows(owner, field), func(row *fieldRow) bool {
		return row.Absent && row.contains(c.subject.kubernetes)
	})
}

// addOpenShiftAPIs adds OpenShift's own kinds. A release that is not in its history takes them from its model,
// and their types only in the steady groups.
func (c *catalog) addOpenShiftAPIs(t *Target, s *subject, own *history.APIs) {
	release := s.openShift.release
	model := modelRelease(own, release)
	for apiVersion, kinds := range own.Resources {
		for kind, timeline := range kinds {
			r := apiRecord{Kind: openapi.Kind{APIVersion: apiVersion, Kind: kind}, timeline: timeline}
			resource := timeline.At(model)
			if model != release && (release > model || !slices.Contains(steadyGroups[:], apiVersion)) {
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
