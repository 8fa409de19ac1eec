package discover

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render/helm"
)

// prepareCharts settles how each chart would be installed by hand.
func (s *Tree) prepareCharts() error {
	overrides, err := helm.ReadValues(s.files, "", s.options.Values, s.options.Set)
	if err != nil {
		return err
	}
	for _, found := range s.walked.charts {
		installs, err := s.installsOf(found)
		if err != nil {
			return err
		}
		for _, install := range installs {
			owner := "the release of " + s.fromRoot(found.real)
			if install.Overrides = overrides; install.Name != "" {
				owner = "release " + cmp.Or(install.Namespace, "default") + "/" + install.Name
			}
			s.charts = append(s.charts, &helm.Chart{
				Install: install, Host: s.options.Host, APIs: s.options.APIVersions,
				Delivery: manifest.Delivery{Tool: manifest.Helm, Owner: owner, CreateOnly: true, InstallOnly: true},
			})
		}
	}
	return nil
}

// planCharts gives a build to each chart that nothing in the tree installs.
func (s *Tree) planCharts(ctx context.Context) {
	named := map[string]bool{}
	for _, found := range s.walked.charts {
		named[found.path] = found.named
	}
	for _, c := range s.charts {
		if !s.built[s.files.RealPath(c.Path)] || named[c.Path] || s.isConfigured(c) {
			s.addChart(ctx, c, named[c.Path])
		}
	}
}

func (s *Tree) valueSetsOf(found chart) (sets []ValueSet) {
	for _, r := range s.options.Roots {
		if r.Path != "" && s.files.RealPath(r.Path) == found.real {
			sets = append(sets, ValueSet{Name: r.Name, Files: r.Values})
		}
	}
	if s.options.ValueSets == nil {
		return sets
	}
	return append(sets, s.options.ValueSets(found.path)...)
}

func (s *Tree) isConfigured(c *helm.Chart) bool {
	return slices.ContainsFunc(c.Sets, func(set helm.Values) bool { return s.rootNamed(set.Name) })
}

// installsOf gives an Install for each release that the sets of values name.
func (s *Tree) installsOf(found chart) ([]helm.Install, error) {
	chartPath := found.path
	usual := helm.Install{Path: chartPath, Name: s.options.ReleaseName, Namespace: s.options.Namespace}
	var installs []helm.Install
	for _, set := range s.valueSetsOf(found) {
		values, err := helm.ReadValues(s.files, set.Name, set.Files, set.Set)
		// A set may be newer than the revision.
		if errors.Is(err, fs.ErrNotExist) && s.files.IsRevision() {
			continue
		} else if err != nil {
			return nil, err
		}
		name, namespace := cmp.Or(usual.Name, set.ReleaseName), cmp.Or(usual.Namespace, set.Namespace)
		at := slices.IndexFunc(installs, func(i helm.Install) bool { return i.Name == name && i.Namespace == namespace })
		if at < 0 {
			at, installs = len(installs), append(installs, helm.Install{Path: chartPath, Name: name, Namespace: namespace})
		}
		installs[at].Sets = append(installs[at].Sets, values)
	}
	if installs == nil {
		return []helm.Install{usual}, nil
	}
	return installs, nil
}

func (s *Tree) addChart(ctx context.Context, c *helm.Chart, named bool) {
	load := func(ctx context.Context, env render.Environment) (render.Output, error) {
		output, isApplication, err := c.Output(ctx, env)
		switch {
		case err != nil:
			return render.Output{}, err
		case !isApplication && named:
			output.Skip(c.Path, 0, "it holds no chart that can be installed")
		case !isApplication:
			output.PassOver(c.Path, 0, "it holds no chart that can be installed")
		}
		return s.withoutIgnored(output), nil
	}
	s.builds = append(s.builds, build{
		Build:        render.Build{Path: c.Path, Row: c.Path, Owner: c.Delivery.Owner, PerTarget: true, Load: load},
		uses:         func(files []string) bool { return anyWithin(c.Inputs(ctx), files) },
		mayBeIndexed: func() bool { return c.Mentions(ctx, s.options.MayBeIndexed) },
	})
}

// fromRoot gives a real path from the folder that the user named, so that it is the same on both sides of a change.
func (s *Tree) fromRoot(path string) string {
	for _, root := range s.walked.roots {
		if relative, err := filepath.Rel(root.real, path); err == nil && filepath.IsLocal(relative) && len(s.options.Paths) == 1 {
			return filepath.ToSlash(relative)
		}
	}
	if len(s.options.Paths) == 1 {
		return "."
	}
	return path
}
