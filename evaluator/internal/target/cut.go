package target

import (
	"encoding/json"
	"slices"

	"github.com/crdpolicy/crdpolicy/internal/history"
	"github.com/crdpolicy/crdpolicy/internal/openapi"
)

// The values of Target.Distribution.
const (
	kubernetes = "kubernetes"
	openShift  = "openshift"
)

// subject is the facts of the cluster that a Target is cut for.
type subject struct {
	name       string
	vendor     string
	kubernetes version
	openShift  version // zero on plain Kubernetes
	client     version // zero where it is the cluster's
	overrides  map[string]override
	// defaultGates holds the gates that the distribution sets otherwise than Kubernetes.
	defaultGates map[string]bool

	// The rest is known only of a captured cluster or a built bundle, and replaces what the history says.
	served          map[openapi.Kind]openapi.Resource
	types           openapi.Types
	gates           map[string]bool
	crds, admission []json.RawMessage
	notices         []string
}

func (c *catalog) cut(s subject, settings *settings) (*Target, error) {
	if settings.client.release != 0 {
		s.client = settings.client
	}
	t := s.describe()
	t.Gates = c.cutGates(&s, settings)
	t.GatesOnFrom = c.gatesOnFrom(s.kubernetes.release, t.Gates)
	c.cutBehaviours(t, &s)
	c.cutAPIs(t, &s, settings)

	var own *history.APIs
	var err error
	if t.Distribution == openShift {
		if own, err = c.openShift(); err != nil {
			return nil, err
		}
		c.addOpenShiftAPIs(t, &s, own)
	}
	addUnknownAPIs(t, &s)
	(&typeCutter{catalog: c, subject: &s, target: t, own: own}).cut()

	t.Formats = make(map[string]Format, len(c.tables.Formats))
	for name, row := range c.tables.Formats {
		t.Formats[name] = Format{Patterns: append([]string{}, row.Patterns...), MaxLength: row.MaxLength, MaxPartLengths: row.MaxPartLengths, Must: row.Must}
	}
	if t.Tables, err = c.cutLookups(s.kubernetes); err != nil {
		return nil, err
	}
	return t, nil
}

// describe returns a Target with the names and versions filled in.
func (s *subject) describe() *Target {
	t := &Target{
		Format:        FormatVersion,
		Name:          s.name,
		Title:         "Kubernetes " + s.kubernetes.String(),
		Distribution:  kubernetes,
		Release:       s.kubernetes.release.String(),
		Minor:         s.kubernetes.release.Minor(),
		Client:        "kubectl " + s.kubernetes.String(),
		ClientVersion: s.client.String(),
		OpenShift:     s.openShift.String(),
		CRDs:          s.crds,
		Admission:     s.admission,
		Notices:       slices.Clone(s.notices),
	}
	if s.kubernetes.exact {
		t.Patch, t.Vendor = new(s.kubernetes.patch), s.vendor
	}
	if t.OpenShift != "" {
		t.Title, t.Distribution, t.Client = "OpenShift "+t.OpenShift, openShift, "oc "+t.OpenShift
	}
	if t.ClientVersion != "" {
		t.Client = "kubectl " + t.ClientVersion
	}
	return t
}
