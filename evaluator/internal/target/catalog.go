package target

import (
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/crdpolicy/crdpolicy/bundles"
	"github.com/crdpolicy/crdpolicy/internal/history"
)

// catalog is all that is known of all releases. It is read once, and every target is cut from it.
type catalog struct {
	files      fs.FS
	kubernetes history.APIs
	gates      history.Gates
	lifecycles history.Lifecycles
	tables     tables
	// openShift is read when a target needs it.
	openShift func() (*history.APIs, error)

	apis []apiRecord
	// apiVersions maps the start of a type's name, such as "rbac.v1", to its apiVersion.
	apiVersions map[string]string
}

var embedded = sync.OnceValues(func() (*catalog, error) { return readCatalog(bundles.FS) })

// Preload does ahead of time what the first call of Resolve would.
func Preload() {
	_, _ = embedded() // Resolve gives the error.
}

func readCatalog(files fs.FS) (*catalog, error) {
	c := &catalog{files: files}
	readHistory := func(name string, into history.File) error {
		return history.Read(files, path.Join("history", name), into)
	}
	c.openShift = sync.OnceValues(func() (*history.APIs, error) {
		var apis history.APIs
		return &apis, readHistory(history.OpenShiftFile, &apis)
	})
	names, err := fs.Glob(files, "tables/*.yaml")
	if err != nil {
		return nil, err
	}

	var group errgroup.Group
	group.Go(func() error { return readHistory(history.KubernetesFile, &c.kubernetes) })
	group.Go(func() error { return readHistory(history.GatesFile, &c.gates) })
	group.Go(func() error { return readHistory(history.LifecycleFile, &c.lifecycles) })
	parts := make([]tables, len(names))
	for i, name := range names {
		group.Go(func() error { return readYAML(files, name, &parts[i]) })
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	for i, name := range names {
		if err := c.tables.add(&parts[i]); err != nil {
			return nil, fmt.Errorf("bundles/%s: %w", name, err)
		}
	}
	c.indexAPIs()
	return c, nil
}

func (c *catalog) newest() history.Release {
	return c.kubernetes.Releases[len(c.kubernetes.Releases)-1]
}

// successors are the versions that took over the types of extensions/v1beta1.
var successors = [...]string{"apps.v1beta2", "apps.v1beta1", "networking.v1beta1", "networking.v1", "policy.v1beta1"}

// family returns "apps.DeploymentSpec" for "apps.v1.DeploymentSpec".
func (c *catalog) family(typeName string) string {
	groupVersion, name := splitTypeName(typeName)
	if groupVersion == "extensions.v1beta1" {
		for _, successor := range successors {
			if c.kubernetes.Types[successor+"."+name] != nil {
				groupVersion = successor
				break
			}
		}
	}
	group, _, _ := strings.Cut(groupVersion, ".")
	family := group + "." + name
	if renamed, found := c.tables.Families[family]; found {
		return renamed
	}
	return family
}

// splitTypeName returns "apps.v1" and "DeploymentSpec".
func splitTypeName(typeName string) (groupVersion, name string) {
	dot := strings.LastIndexByte(typeName, '.')
	return typeName[:max(dot, 0)], typeName[dot+1:]
}

// Structures lists every family of any release, as "core.Probe", and each of its fields, as "core.Probe.grpc".
// It panics if the embedded files are malformed, which the package's tests rule out.
var Structures = sync.OnceValue(func() (names []string) {
	c, err := embedded()
	if err != nil {
		panic(err)
	}
	openShift, err := c.openShift()
	if err != nil {
		panic(err)
	}
	for _, apis := range []*history.APIs{&c.kubernetes, openShift} {
		for name, fields := range apis.Types {
			family := c.family(name)
			names = append(names, family)
			for field := range fields {
				names = append(names, family+"."+field)
			}
		}
	}
	// A copy of a type for one context has the fields of a type that is not known here.
	var fields []string
	for _, name := range names {
		if parts := strings.Split(name, "."); len(parts) == 3 {
			fields = append(fields, parts[2])
		}
	}
	slices.Sort(fields)
	fields = slices.Compact(fields)
	for context := range c.contexts() {
		names = append(names, context)
		for _, field := range fields {
			names = append(names, context+"."+field)
		}
	}
	slices.Sort(names)
	return slices.Compact(append(names, c.family(AnyObject)))
})

// IsKubernetesStructure is a quick test for most of what Structures lists.
func IsKubernetesStructure(name string) bool {
	c, err := embedded()
	steps := strings.Split(name, ".")
	if err != nil || len(steps) < 2 || len(steps) > 3 {
		return false
	}
	typeName := steps[0] + ".v1." + steps[1]
	fields := c.kubernetes.Types[typeName]
	return fields != nil && c.family(typeName) == steps[0]+"."+steps[1] && (len(steps) == 2 || fields[steps[2]] != nil)
}

// contexts gives the families that a row's "as" names.
func (c *catalog) contexts() map[string]bool {
	contexts := map[string]bool{}
	for _, fields := range c.tables.Fields {
		for _, row := range slices.Concat(slices.Collect(maps.Values(fields))...) {
			if row.As != "" {
				contexts[row.As] = true
			}
		}
	}
	return contexts
}
