package target

import (
	"cmp"
	"strings"

	kubeversion "k8s.io/apimachinery/pkg/version"

	"github.com/crdpolicy/crdpolicy/internal/history"
	"github.com/crdpolicy/crdpolicy/internal/openapi"
)

// betasOffFrom is the first release whose new beta APIs are off by default.
var betasOffFrom = history.NewRelease(1, 24)

// apiRecord is the history of one kind in one version, joined with its lifecycle markers and table rows.
type apiRecord struct {
	openapi.Kind
	history.Lifecycle

	timeline     history.Timeline[openapi.Resource]
	family       string
	gate, advice string
	onByDefault  bool
	listed       period // the releases that have it
	span         Span   // those that serve it by default
	everServed   bool
}

func (c *catalog) indexAPIs() {
	c.apiVersions = map[string]string{}
	for apiVersion, kinds := range c.kubernetes.Resources {
		for kind, timeline := range kinds {
			c.apis = append(c.apis, c.newAPIRecord(openapi.Kind{APIVersion: apiVersion, Kind: kind}, timeline))
			groupVersion, _ := splitTypeName(timeline.Last().Type)
			c.apiVersions[groupVersion] = apiVersion
		}
	}
}

func (c *catalog) newAPIRecord(kind openapi.Kind, timeline history.Timeline[openapi.Resource]) apiRecord {
	typeName := timeline.Last().Type
	r := apiRecord{Kind: kind, Lifecycle: c.lifecycles.Kinds[typeName], timeline: timeline, family: c.family(typeName)}
	r.listed, _ = periodWhere(c.kubernetes.Releases, r.isListed)
	level := maturity(kind.APIVersion)
	r.onByDefault = level == "ga" || (level == "beta" && r.listed.Since.release < betasOffFrom)
	c.applyAPIRows(&r)
	if last := r.listed.Until.release; last != 0 && (r.Removed == 0 || last < r.Removed) {
		r.Removed = last + 1
	}
	served, ever := periodWhere(c.kubernetes.Releases, func(release history.Release) bool {
		return r.isListed(release) && r.enabledByDefault(release) && (r.gate == "" || c.gateDefault(r.gate, release))
	})
	r.span, r.everServed = served.span(), ever
	return r
}

func (c *catalog) applyAPIRows(r *apiRecord) {
	for _, row := range c.tables.APIs {
		if row.covers(r.APIVersion, r.Kind.Kind) {
			r.gate, r.advice = cmp.Or(row.Gate, r.gate), cmp.Or(row.Advice, r.advice)
			r.Deprecated, r.Removed = cmp.Or(row.Deprecated, r.Deprecated), cmp.Or(row.Removed, r.Removed)
			assign(&r.onByDefault, row.OnByDefault)
		}
	}
}

func (r *apiRecord) isListed(release history.Release) bool {
	return r.timeline.At(release) != openapi.Resource{}
}

// isRemoved can hold for a release that still lists the API, as 1.16 does those that it turned off.
func (r *apiRecord) isRemoved(release history.Release) bool {
	return r.Removed != 0 && r.Removed <= release
}

func (r *apiRecord) enabledByDefault(release history.Release) bool {
	return r.onByDefault && !r.isRemoved(release)
}

// describe returns what is true of the API in a release, whatever its state there.
func (r *apiRecord) describe(release history.Release) *API {
	last := r.timeline.Last()
	api := &API{Span: r.span, Plural: last.Plural, Namespaced: last.Namespaced, Gate: r.gate, Removed: r.Removed.String(), Advice: r.advice}
	if r.Deprecated <= release {
		api.Deprecated = r.Deprecated.String()
	}
	return api
}

// maturity returns "alpha", "beta" or "ga", as --runtime-config spells them.
func maturity(apiVersion string) string {
	for _, level := range [...]string{"alpha", "beta"} {
		if strings.Contains(versionOf(apiVersion), level) {
			return level
		}
	}
	return "ga"
}

func versionOf(apiVersion string) string { return apiVersion[strings.IndexByte(apiVersion, '/')+1:] }

func (c *catalog) cutAPIs(t *Target, s *subject, settings *settings) {
	release := s.kubernetes.release
	for i := range c.apis {
		r := &c.apis[i]
		api := r.describe(release)
		resource := r.timeline.At(release)
		served := r.isListed(release) && r.enabledByDefault(release)
		if s.served != nil {
			if _, served = s.served[r.Kind]; served {
				resource = s.served[r.Kind]
			}
		}
		exists := resource != openapi.Resource{}
		if exists {
			served = settings.switchAPI(r.APIVersion, resource.Plural, served)
		}
		switch {
		// A cluster that was seen to serve an API has its gate on, whether or not it told its gates.
		case served && (r.gate == "" || t.Gates[r.gate] || (s.served[r.Kind] == resource && !settings.turnsOff(r.gate))):
			api.State, api.Type = Served, resource.Type
		case r.isRemoved(release):
			api.State = Removed
		case exists:
			api.State = Off
		default:
			api.State = Future
		}
		if api.State == Future && !r.everServed && api.Advice == "" {
			api.Advice = "it first appears in " + r.listed.Since.String() + ", and no release serves it by default"
		}
		put(&t.APIs, r.APIVersion, r.Kind.Kind, api)
	}
	c.findReplacements(t)
}

// findReplacements gives each API that is deprecated or not served the best version of its kind that the target serves.
func (c *catalog) findReplacements(t *Target) {
	served := map[string][]*apiRecord{}
	for i := range c.apis {
		if r := &c.apis[i]; t.APIs[r.APIVersion][r.Kind.Kind].State == Served {
			served[r.family] = append(served[r.family], r)
		}
	}
	for i := range c.apis {
		r := &c.apis[i]
		api := t.APIs[r.APIVersion][r.Kind.Kind]
		if api.State == Served && api.Deprecated == "" {
			continue
		}
		var best *candidate
		for _, other := range served[r.family] {
			next := &candidate{
				apiVersion: other.APIVersion,
				sameMajor:  majorOf(other.APIVersion) == majorOf(r.APIVersion),
				current:    t.APIs[other.APIVersion][other.Kind.Kind].Deprecated == "",
			}
			if (next.current || api.State != Served) && (best == nil || next.beats(best)) {
				best = next
			}
		}
		if best != nil {
			api.Replacement, api.Advice = best.apiVersion, ""
		}
	}
}

type candidate struct {
	apiVersion string
	sameMajor  bool // autoscaling/v2beta2 is nearer to v2 than v1 is
	current    bool // not deprecated
}

func (c *candidate) beats(other *candidate) bool {
	if c.sameMajor != other.sameMajor {
		return c.sameMajor
	}
	if c.current != other.current {
		return c.current
	}
	return cmp.Or(
		kubeversion.CompareKubeAwareVersionStrings(versionOf(c.apiVersion), versionOf(other.apiVersion)),
		strings.Compare(c.apiVersion, other.apiVersion),
	) > 0
}

// majorOf returns "v2" for "autoscaling/v2beta1".
func majorOf(apiVersion string) string {
	major, _, _ := strings.Cut(versionOf(apiVersion), maturity(apiVersion))
	return major
}

// addUnknownAPIs adds what a captured cluster serves and the history lacks: aggregated APIs, and those of newer releases.
func addUnknownAPIs(t *Target, s *subject) {
	for kind, resource := range s.served {
		if t.APIs[kind.APIVersion][kind.Kind] == nil {
			api := &API{State: Served, Type: resource.Type, Plural: resource.Plural, Namespaced: resource.Namespaced}
			put(&t.APIs, kind.APIVersion, kind.Kind, api)
		}
	}
}
