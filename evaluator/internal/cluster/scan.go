package cluster

import (
	"context"
	"fmt"
	"iter"
	"net/url"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/spool"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

// Scan is one reading of a cluster's objects. Its streams must be consumed one after another.
type Scan struct {
	cluster      *Cluster
	namespace    string
	controlPlane controlPlane
	versions     []groupVersion
	resources    []resource
	spool        spool.Spool

	// released holds the objects of the Helm releases that were read, which need no second look.
	released map[releasedObject]bool
	// custom holds the names of the CRDs.
	custom map[string]bool
}

// Scan prepares to read one namespace or, if that is empty, everything. Any target serves. The caller must call Close.
func (c *Cluster) Scan(ctx context.Context, namespace string, t *target.Target) (s *Scan, err error) {
	if namespace != "" && len(validation.IsDNS1123Label(namespace)) > 0 {
		return nil, fmt.Errorf("%q is not a name that a namespace can have", namespace)
	}
	if namespace != "" && c.lacksNamespace(ctx, namespace) {
		return nil, fmt.Errorf("the cluster at %s has no namespace %q", c.host, namespace)
	}
	s = &Scan{cluster: c, namespace: namespace, released: map[releasedObject]bool{}, custom: map[string]bool{}}
	if s.controlPlane, err = controlPlaneOf(t); err != nil {
		return nil, err
	}
	if s.versions, err = c.discover(ctx); err != nil {
		return nil, err
	}
	s.resources = listable(s.versions)
	return s, nil
}

// Close ends the life of the scan's builds.
func (s *Scan) Close() error {
	return s.spool.Close()
}

// Definitions gives the user's own CRDs, and then the cluster's others as the server has them.
// Stored resources are checked against these. What cannot be listed is missing, and its resources come out as unchecked.
func (s *Scan) Definitions(ctx context.Context, own render.Builds) render.Builds {
	replaced := map[string]bool{}
	installed := s.builds(func(yield func(*page, error) bool) {
		if i := slices.IndexFunc(s.resources, resource.isCRD); i >= 0 {
			s.read(ctx, s.resources[i], nil, yield, func(p *page, crd object) error {
				s.custom[crd.GetName()] = true
				if replaced[crd.GetName()] {
					return nil
				}
				return p.add(WithoutBookkeeping(crd), manifest.Authorship{Stored: true})
			})
		}
	})
	return func(yield func(render.Build, error) bool) {
		for build, err := range own {
			if err == nil && !build.PerTarget {
				var batch render.Output
				batch, err = build.Load(ctx, render.Environment{})
				for _, document := range batch.Documents {
					if document.Text("kind") == "CustomResourceDefinition" {
						replaced[document.Text("metadata", "name")] = true
					}
				}
			}
			if !yield(build, err) {
				return
			}
		}
		installed(yield)
	}
}

// Builds gives what people applied: first the Helm releases, and then every other object, a page at a time.
func (s *Scan) Builds(ctx context.Context) render.Builds {
	return s.builds(func(yield func(*page, error) bool) {
		if !yield(s.brokenGroups(), nil) {
			return
		}
		for _, r := range s.resources {
			holdsReleases := r.apiVersion == "v1" && (r.Kind == "Secret" || r.Kind == "ConfigMap")
			if holdsReleases && !s.read(ctx, r, deployedReleases(), yield, s.addRelease) {
				return
			}
		}
		for _, r := range s.resources {
			if s.controlPlane.ownsKind(r) || s.namespace != "" && !r.Namespaced {
				continue
			}
			if !s.read(ctx, r, nil, yield, func(p *page, o object) error { return s.addObject(ctx, p, r, o) }) {
				return
			}
		}
	})
}

func (s *Scan) builds(pages iter.Seq2[*page, error]) render.Builds {
	return func(yield func(render.Build, error) bool) {
		for p, err := range pages {
			var build render.Build
			if err == nil {
				if len(p.Entries)+len(p.Unchecked) == 0 {
					continue
				}
				build, err = p.keep(&s.spool)
			}
			if !yield(build, err) || err != nil {
				return
			}
		}
	}
}

func (s *Scan) brokenGroups() *page {
	p := &page{}
	for _, version := range s.versions {
		if version.broken != "" {
			reason := "the API group " + version.GroupVersion + " does not answer: " + version.broken
			p.Unchecked = append(p.Unchecked, result.Unchecked{Object: result.Object{APIVersion: version.GroupVersion}, Reason: reason})
		}
	}
	return p
}

// read yields a page for each that the server gives, and says whether to go on.
func (s *Scan) read(ctx context.Context, r resource, selectors url.Values, yield func(*page, error) bool, add func(*page, object) error) bool {
	for objects, failure := range s.cluster.pages(ctx, r, s.namespace, selectors) {
		var err error
		p := &page{}
		if failure != nil {
			var reason string
			reason, err = s.cluster.uncheckedReason(ctx, failure)
			p.Unchecked = []result.Unchecked{s.unlisted(r, selectors != nil, reason)}
		}
		for i := 0; i < len(objects) && err == nil; i++ {
			err = add(p, objects[i])
		}
		if !yield(p, err) {
			return false
		}
	}
	return true
}

func (s *Scan) unlisted(r resource, releases bool, reason string) result.Unchecked {
	what := "cannot be listed"
	if releases {
		what = fmt.Sprintf("Helm releases in %ss cannot be listed", r.Kind)
	}
	return result.Unchecked{Object: result.Object{APIVersion: r.apiVersion, Kind: r.Kind, Namespace: s.namespace}, Reason: what + ": " + reason}
}
