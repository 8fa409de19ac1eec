package session

import (
	"context"
	"slices"
	"strings"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/discover"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
)

// supply reads the CRDs that the user names, once.
func (s *Session) supply(ctx context.Context) error {
	var paths []string
	for _, path := range s.CRDs {
		if !strings.HasSuffix(path, ".tar.gz") {
			paths = append(paths, path)
			continue
		}
		captured, err := target.Resolve([]string{path}, target.Options{})
		if err != nil {
			return err
		}
		for _, object := range slices.Concat(captured[0].CRDs, captured[0].Admission) {
			s.supplied = append(s.supplied, render.Build{Path: path, Load: func(context.Context, render.Environment) (render.Output, error) {
				return render.Output{Documents: manifest.Parse(path, 1, object)}, nil
			}})
		}
	}
	if s.CRDs = nil; len(paths) == 0 {
		return nil
	}
	tree, err := s.Open(ctx, discover.Options{Host: s.Reading.Host, Paths: paths, Stdin: s.Reading.Stdin})
	if err != nil {
		return err
	}
	for build, err := range tree.Builds() {
		if err != nil {
			return err
		}
		// A file that does not parse is an error here, whatever it holds.
		build.Cluster, build.SkipIndex = "", false
		s.supplied = append(s.supplied, build)
	}
	return nil
}
