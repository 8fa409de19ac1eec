package cluster

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// discoveryWorkers keeps a few groups that hang from adding up their time-outs.
const discoveryWorkers = 8

// resource is a kind as one API version serves it.
type resource struct {
	apiVersion string
	metav1.APIResource
}

// groupVersion is one API version, with its resources or the reason why they are not known.
type groupVersion struct {
	metav1.APIResourceList
	broken string
}

func apiPath(apiVersion string) string {
	if strings.Contains(apiVersion, "/") {
		return "/apis/" + apiVersion
	}
	return "/api/" + apiVersion
}

func (r resource) group() string {
	if group, _, named := strings.Cut(r.apiVersion, "/"); named {
		return group
	}
	return ""
}

func (r resource) path(namespace string) string {
	if namespace == "" || !r.Namespaced {
		return path.Join(apiPath(r.apiVersion), r.Name)
	}
	return path.Join(apiPath(r.apiVersion), "namespaces", namespace, r.Name)
}

func (r resource) isCRD() bool {
	return r.group() == "apiextensions.k8s.io" && r.Kind == "CustomResourceDefinition"
}

func (c *Cluster) groups(ctx context.Context) ([]metav1.APIGroup, error) {
	var list metav1.APIGroupList
	if err := c.getJSON(ctx, "/apis", nil, &list); err != nil {
		return nil, fmt.Errorf("asking %s for its APIs: %w", c.host, err)
	}
	return list.Groups, nil
}

// discover gives every API version, each group's preferred one first.
func (c *Cluster) discover(ctx context.Context) ([]groupVersion, error) {
	groups, err := c.groups(ctx)
	if err != nil {
		return nil, err
	}
	names := []string{"v1"}
	for _, group := range groups {
		for _, version := range append([]metav1.GroupVersionForDiscovery{group.PreferredVersion}, group.Versions...) {
			if version.GroupVersion != "" && !slices.Contains(names, version.GroupVersion) {
				names = append(names, version.GroupVersion)
			}
		}
	}

	versions := make([]groupVersion, len(names))
	var asking errgroup.Group
	asking.SetLimit(discoveryWorkers)
	for i, name := range names {
		asking.Go(func() (err error) {
			if failure := c.getJSON(ctx, apiPath(name), nil, &versions[i].APIResourceList); failure != nil {
				versions[i].broken, err = c.uncheckedReason(ctx, failure)
			}
			versions[i].GroupVersion = name
			return err
		})
	}
	return versions, asking.Wait()
}

// listable gives each kind once, in the most preferred version that has it.
func listable(versions []groupVersion) []resource {
	var resources []resource
	seen, outsideExtensions := map[[2]string]bool{}, map[string]bool{}
	for _, version := range versions {
		for _, listed := range version.APIResources {
			r := resource{version.GroupVersion, listed}
			key := [2]string{r.group(), r.Name}
			if seen[key] || strings.Contains(r.Name, "/") || !slices.Contains(r.Verbs, "list") {
				continue
			}
			seen[key], resources = true, append(resources, r)
			if slices.Contains([]string{"apps", "networking.k8s.io", "policy"}, r.group()) {
				outsideExtensions[r.Name] = true
			}
		}
	}
	// The extensions group is a second view of objects that have moved to other groups.
	return slices.DeleteFunc(resources, func(r resource) bool { return r.group() == "extensions" && outsideExtensions[r.Name] })
}
