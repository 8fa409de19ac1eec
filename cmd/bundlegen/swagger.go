package main

import (
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/moby/sys/atomicwriter"

	"github.com/crdpolicy/crdpolicy/internal/history"
	"github.com/crdpolicy/crdpolicy/internal/openapi"
)

func mergeKubernetes(bundles string, release history.Release, swagger string) error {
	surface, err := readSurface(swagger)
	if err != nil {
		return err
	}
	var apis history.APIs
	err = update(bundles, history.KubernetesFile, &apis, func() {
		apis.Credit = "Generated from the OpenAPI documents of Kubernetes, by The Kubernetes Authors, Apache-2.0."
		apis.Merge(release, surface)
	})
	if err != nil {
		return err
	}
	targetFile := filepath.Join(bundles, "targets", "k8s-"+release.String()+".yaml")
	if _, err := os.Stat(targetFile); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return atomicwriter.WriteFile(targetFile, fmt.Appendf(nil, "kubernetes: %q\n", release), 0o644)
}

// mergeOpenShift keeps OpenShift's own kinds and types. The rest is in the history of Kubernetes.
func mergeOpenShift(bundles string, release history.Release, swagger string) error {
	surface, err := readSurface(swagger)
	if err != nil {
		return err
	}
	maps.DeleteFunc(surface.Resources, func(kind openapi.Kind, _ openapi.Resource) bool {
		return !strings.Contains(kind.APIVersion, ".openshift.io/")
	})
	maps.DeleteFunc(surface.Types, func(name string, _ map[string]openapi.Shape) bool {
		return !strings.HasPrefix(name, openapi.OpenShiftPrefix)
	})
	var apis history.APIs
	return update(bundles, history.OpenShiftFile, &apis, func() {
		apis.Credit = "Generated from the OpenAPI documents of openshift/origin and openshift/api, by Red Hat and contributors, Apache-2.0."
		apis.Merge(release, surface)
	})
}

func readSurface(path string) (openapi.Surface, error) {
	data, err := readMaybeCompressed(path)
	if err != nil {
		return openapi.Surface{}, fmt.Errorf("reading %s: %w", path, err)
	}
	document, err := openapi.Parse(data)
	if err != nil {
		return openapi.Surface{}, fmt.Errorf("%s: %w", path, err)
	}
	listed := document.Listed()
	if len(listed) == 0 {
		return openapi.Surface{}, fmt.Errorf("%s has neither paths nor resources", path)
	}
	return document.Surface(listed), nil
}

func readMaybeCompressed(path string) ([]byte, error) {
	if filepath.Ext(path) != ".gz" {
		return os.ReadFile(path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	unpacked, err := gzip.NewReader(file)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(unpacked)
}
