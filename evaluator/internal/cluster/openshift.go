package cluster

import (
	"context"
	"errors"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/version"
)

// ErrOpenShiftVersion says that the cluster is OpenShift, but does not tell which release.
var ErrOpenShiftVersion = errors.New("its version of OpenShift cannot be read")

// OpenShift gives the version of that distribution, or "" for another.
func (c *Cluster) OpenShift(ctx context.Context) (string, error) {
	groups, err := c.groups(ctx)
	if err != nil {
		return "", err
	}
	serves := func(name string) bool {
		return slices.ContainsFunc(groups, func(group metav1.APIGroup) bool { return group.Name == name })
	}
	var reported string
	switch {
	case serves("config.openshift.io"):
		reported, err = c.clusterVersion(ctx)
	case serves("project.openshift.io"): // OpenShift 3
		var info version.Info
		err = c.getJSON(ctx, "/version/openshift", nil, &info)
		reported = info.GitVersion
	}
	// Operators bring CRDs of config.openshift.io to other clusters too, but only OpenShift serves projects.
	switch {
	case reported != "":
		return reported, nil
	case !serves("project.openshift.io"):
		return "", nil
	case err == nil:
		return "", ErrOpenShiftVersion
	}
	return "", fmt.Errorf("%w: %w", ErrOpenShiftVersion, err)
}

// clusterVersion needs only the verb list, as the rest of a scan does.
func (c *Cluster) clusterVersion(ctx context.Context) (string, error) {
	page, _, err := c.page(ctx, resource{"config.openshift.io/v1", metav1.APIResource{Name: "clusterversions"}}, "", named("version"))
	if len(page) == 0 {
		return "", err
	}
	reported, _, err := unstructured.NestedString(page[0].Object, "status", "desired", "version")
	return reported, err
}
