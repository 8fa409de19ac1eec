package source

import (
	"context"
	"slices"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render/helm"
)

func (s *Source) planCharts() error {
	overrides, err := helm.ReadValues("", s.options.Values, s.options.Set)
	if err != nil {
		return err
	}
	for _, found := range s.tree.charts {
		c := helm.Chart{Path: found.path, Overrides: overrides}
		if c.Sets, err = s.valueSets(found.path); err != nil {
			return err
		}
		s.builds = append(s.builds, build{
			Unit: Unit{Path: c.Path, Row: c.Path, PerTarget: true, Load: s.chartLoader(c, found.named)},
			uses: func(files []string) bool {
				return slices.ContainsFunc(c.Inputs(), func(input string) bool {
					return slices.ContainsFunc(files, func(file string) bool { return render.Within(input, file) })
				})
			},
			mayDefine: func() bool { return c.Mentions(mayDefine) },
		})
	}
	return nil
}

func (s *Source) valueSets(chartPath string) ([]helm.Values, error) {
	if s.options.ValueSets == nil {
		return nil, nil
	}
	var sets []helm.Values
	for _, set := range s.options.ValueSets(chartPath) {
		values, err := helm.ReadValues(set.Name, set.Files, set.Set)
		if err != nil {
			return nil, err
		}
		sets = append(sets, values)
	}
	return sets, nil
}

func (s *Source) chartLoader(c helm.Chart, named bool) func(context.Context, Environment) (Batch, error) {
	return func(ctx context.Context, env Environment) (Batch, error) {
		output, isApplication, err := c.Render(ctx, env.Target, slices.Concat(env.CustomAPIs, s.options.APIVersions))
		switch {
		case err != nil:
			return Batch{}, err
		case !isApplication && named:
			output.Skip(c.Path, 0, "it holds no chart that can be installed")
		case !isApplication:
			return Batch{PassedOver: 1}, nil
		}
		return s.batchOf(output), nil
	}
}
