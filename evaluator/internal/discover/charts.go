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

// planCharts gives a build to each chart that nothing else in the tree renders.
func (s *Tree) planCharts(ctx context.Context) error {
	overrides, err := helm.ReadValues(s.files, "", s.options.Values, s.options.Set)
	if err != nil {
		return err
	}
	for _, found := range s.walked.charts {
		if s.built[found.real] && !found.named {
			continue
		}
		installs, err := s.installsOf(found.path)
		if err != nil {
			return err
		}
		for _, install := range installs {
			install.Overrides = overrides
			s.addChart(ctx, found, install)
		}
	}
	return nil
}

// installsOf gives an Install for each release that the sets of values name.
func (s *Tree) installsOf(chartPath string) ([]helm.Install, error) {
	usual := helm.Install{Path: chartPath, Name: s.options.ReleaseName, Namespace: s.options.Namespace}
	var installs []helm.Install
	if s.options.ValueSets != nil {
		for _, set := range s.options.ValueSets(chartPath) {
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
	}
	if installs == nil {
		return []helm.Install{usual}, nil
	}
	return installs, nil
}

func (s *Tree) addChart(ctx context.Context, found chart, install helm.Install) {
	owner := "the release of " + s.fromRoot(found.real)
	if install.Name != "" {
		owner = "release " + cmp.Or(install.Namespace, "default") + "/" + install.Name
	}
	c := &helm.Chart{
		Install: install, Host: s.options.Host, APIs: s.options.APIVersions,
		Delivery: manifest.Delivery{Tool: manifest.Helm, Owner: owner, CreateOnly: true, InstallOnly: true},
	}
	load := func(ctx context.Context, env render.Environment) (render.Output, error) {
		output, isApplication, err := c.Output(ctx, env)
		switch {
		case err != nil:
			return render.Output{}, err
		case !isApplication && found.named:
			output.Skip(c.Path, 0, "it holds no chart that can be installed")
		case !isApplication:
			output.PassOver(c.Path, 0, "it holds no chart that can be installed")
		}
		return s.withoutIgnored(output), nil
	}
	s.builds = append(s.builds, build{
		Build:        render.Build{Path: c.Path, Row: c.Path, Owner: owner, PerTarget: true, Load: load},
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
