package main

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"strings"

	"github.com/crdpolicy/crdpolicy/internal/history"
)

const markerFiles = "*/*/zz_generated.prerelease-lifecycle.go"

// mergeLifecycles reads a folder laid out as GROUP/VERSION. Its markers replace earlier ones, so merge the newest copy last.
func mergeLifecycles(bundles, folder string) error {
	source := os.DirFS(folder)
	files, err := fs.Glob(source, markerFiles)
	if err != nil {
		return err
	}
	if len(files) == 0 {
		return fmt.Errorf("%s has no %s", folder, markerFiles)
	}
	marker := regexp.MustCompile(`func \(in \*(\w+)\) APILifecycle(Deprecated|Removed)\(\).*\s+return (\d+), (\d+)`)
	found := map[string]history.Lifecycle{}
	for _, file := range files {
		code, err := fs.ReadFile(source, file)
		if err != nil {
			return err
		}
		for _, match := range marker.FindAllStringSubmatch(string(code), -1) {
			if strings.HasSuffix(match[1], "List") {
				continue
			}
			release, err := history.ParseRelease(match[3] + "." + match[4])
			if err != nil {
				return fmt.Errorf("%s: %w", file, err)
			}
			name := strings.ReplaceAll(path.Dir(file), "/", ".") + "." + match[1]
			lifecycle := found[name]
			if match[2] == "Deprecated" {
				lifecycle.Deprecated = release
			} else {
				lifecycle.Removed = release
			}
			found[name] = lifecycle
		}
	}
	lifecycles := history.Lifecycles{Kinds: map[string]history.Lifecycle{}}
	return update(bundles, history.LifecycleFile, &lifecycles, func() {
		lifecycles.Credit = "Generated from the lifecycle markers of k8s.io/api and k8s.io/apiextensions-apiserver, by The Kubernetes Authors, Apache-2.0."
		maps.Copy(lifecycles.Kinds, found)
	})
}
