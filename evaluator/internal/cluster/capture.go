package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
)

// Capture reads what the cluster serves. What it may not read, and can do without, becomes a notice.
func (c *Cluster) Capture(ctx context.Context) (target.Cluster, error) {
	captured := target.Cluster{Version: c.Version}
	versions, err := c.discover(ctx)
	if err != nil {
		return captured, err
	}
	for _, version := range versions {
		if version.broken != "" {
			captured.Notices = append(captured.Notices,
				fmt.Sprintf("%s did not answer when the cluster was captured, so its kinds are missing: %s", version.GroupVersion, version.broken))
		}
		for _, r := range version.APIResources {
			if !strings.Contains(r.Name, "/") {
				served := target.Resource{APIVersion: version.GroupVersion, Kind: r.Kind, Plural: r.Name, Namespaced: r.Namespaced}
				captured.Resources = append(captured.Resources, served)
			}
		}
	}
	if captured.OpenAPI, err = c.get(ctx, "/openapi/v2", nil); apierrors.IsNotFound(err) {
		captured.OpenAPI, err = c.get(ctx, "/swagger.json", nil) // its place before 1.10
	}
	if err != nil {
		return captured, fmt.Errorf("reading the OpenAPI document of %s: %w", c.host, err)
	}

	for _, step := range []struct {
		lack string
		read func() error
	}{
		{"its CRDs", func() (err error) { captured.CRDs, err = c.definitions(ctx, listable(versions)); return err }},
		{"its Namespaces, limits and admission policies", func() (err error) { captured.Admission, err = c.admission(ctx, listable(versions), ""); return err }},
		{"its feature gates, so they count as the release's defaults", func() (err error) { captured.Gates, err = c.gates(ctx); return err }},
		{"its version of OpenShift", func() (err error) { captured.OpenShift, err = c.OpenShift(ctx); return err }},
	} {
		if failure := step.read(); failure != nil {
			reason, err := c.uncheckedReason(ctx, failure)
			if err != nil {
				return captured, err
			}
			captured.Notices = append(captured.Notices, fmt.Sprintf("the cluster was captured without %s: %s", step.lack, reason))
		}
	}
	return captured, nil
}

func (c *Cluster) definitions(ctx context.Context, resources []resource) (crds []json.RawMessage, err error) {
	i := slices.IndexFunc(resources, resource.isCRD)
	if i < 0 {
		return nil, nil
	}
	for page, err := range c.pages(ctx, resources[i], "", nil) {
		if err != nil {
			return nil, err
		}
		for _, crd := range page {
			text, err := json.Marshal(WithoutBookkeeping(crd).Object)
			if err != nil {
				return nil, err
			}
			crds = append(crds, text)
		}
	}
	return crds, nil
}

// gates reads the metric that servers have from 1.26.
func (c *Cluster) gates(ctx context.Context) (map[string]bool, error) {
	metrics, err := c.get(ctx, "/metrics", nil)
	if err != nil {
		return nil, err
	}
	gates := map[string]bool{}
	for _, match := range regexp.MustCompile(`(?m)^kubernetes_feature_enabled\{name="(\w+)".*\} ([01])$`).FindAllSubmatch(metrics, -1) {
		gates[string(match[1])] = match[2][0] == '1'
	}
	if len(gates) == 0 {
		return nil, errors.New("a server shows them from 1.26")
	}
	return gates, nil
}
