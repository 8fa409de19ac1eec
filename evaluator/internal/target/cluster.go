package target

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/crdpolicy/crdpolicy/internal/openapi"
)

// Cluster is what was read from a running cluster.
type Cluster struct {
	// Name becomes the target's name. Without one it is named for its version.
	Name string
	// Version is the server's gitVersion, such as "v1.29.4-eks-036c24b".
	Version string
	// OpenShift is the version of that distribution, if the cluster is one.
	OpenShift string
	// OpenAPI is the JSON of /openapi/v2.
	OpenAPI []byte
	// Resources are those of discovery, without subresources. The kinds that CRDs define may be among them.
	Resources []Resource
	// Gates holds the feature gates whose state is known. The others have their defaults.
	Gates           map[string]bool
	CRDs, Admission []json.RawMessage
	Notices         []string
}

// Resource is one kind that a cluster serves.
type Resource struct {
	APIVersion, Kind, Plural string
	Namespaced               bool
}

// FromCluster returns the target that describes a cluster, with options applied on top.
func FromCluster(cluster Cluster, options Options) (*Target, error) {
	c, err := embedded()
	if err != nil {
		return nil, err
	}
	settings, err := parseOptions(options)
	if err != nil {
		return nil, err
	}
	s := subject{gates: cluster.Gates, crds: cluster.CRDs, admission: cluster.Admission, notices: cluster.Notices}
	if s.kubernetes, err = parseReportedVersion(cluster.Version); err != nil {
		return nil, fmt.Errorf("the cluster's version: %w", err)
	}
	if suffix := strings.IndexAny(cluster.Version, "-+"); suffix > 0 {
		s.vendor = strings.TrimSpace(cluster.Version[suffix:])
	}
	s.name = cmp.Or(cluster.Name, "cluster-"+s.kubernetes.String())
	if err := c.setOpenShift(&s, cluster.OpenShift); err != nil {
		return nil, err
	}
	surface, err := cluster.surface()
	if err != nil {
		return nil, err
	}
	s.served, s.types = surface.Resources, surface.Types
	t, err := c.cut(s, settings)
	if err != nil {
		return nil, err
	}
	return t, c.checkUsed(settings)
}

// surface returns the built-in and aggregated kinds. Custom resources are left to their CRDs, which say more.
func (c Cluster) surface() (openapi.Surface, error) {
	document, err := openapi.Parse(c.OpenAPI)
	if err != nil {
		return openapi.Surface{}, err
	}
	custom := map[[2]string]bool{}
	for _, raw := range c.CRDs {
		var crd struct {
			Spec struct {
				Group string `json:"group"`
				Names struct {
					Kind string `json:"kind"`
				} `json:"names"`
			} `json:"spec"`
		}
		if err := json.Unmarshal(raw, &crd); err != nil {
			return openapi.Surface{}, fmt.Errorf("a CRD of the cluster: %w", err)
		}
		custom[[2]string{crd.Spec.Group, crd.Spec.Names.Kind}] = true
	}
	resources := map[openapi.Kind]openapi.Resource{}
	for _, r := range c.Resources {
		if !custom[[2]string{path.Dir(r.APIVersion), r.Kind}] {
			resources[openapi.Kind{APIVersion: r.APIVersion, Kind: r.Kind}] = openapi.Resource{Plural: r.Plural, Namespaced: r.Namespaced}
		}
	}
	return document.Surface(resources), nil
}

// setOpenShift marks a subject as OpenShift, with the departures of that release if it is a known one.
func (c *catalog) setOpenShift(s *subject, text string) (err error) {
	if text == "" {
		return nil
	}
	if s.openShift, err = parseReportedVersion(text); err != nil {
		return fmt.Errorf("the version of OpenShift: %w", err)
	}
	file, err := readTargetFile(c.files, name{prefix: openShiftPrefix, version: s.openShift})
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	s.overrides, s.defaultGates = file.Behaviours, file.Gates
	return nil
}
