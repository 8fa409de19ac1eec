package session

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/discover"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render/fleet"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render/kustomize"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/secret"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

// supply reads the CRDs that the user names, once.
func (s *Session) supply(ctx context.Context) error {
	var paths []string
	for _, path := range s.CRDs {
		var err error
		switch {
		case strings.Contains(path, "://"):
			err = s.supplyRemote(ctx, path)
		case strings.HasSuffix(path, ".tar.gz"):
			err = s.supplyCaptured(path)
		default:
			paths = append(paths, path)
		}
		if err != nil {
			return err
		}
	}
	if s.CRDs = nil; len(paths) == 0 {
		return nil
	}
	return s.supplyTree(ctx, discover.Options{Host: s.Reading.Host, Paths: paths, Stdin: s.Reading.Stdin})
}

func (s *Session) supplyCaptured(path string) error {
	captured, err := target.Resolve([]string{path}, target.Options{})
	if err != nil {
		return err
	}
	for _, object := range slices.Concat(captured[0].CRDs, captured[0].Admission) {
		s.supplied = append(s.supplied, render.Build{Path: path, Load: func(context.Context, render.Environment) (render.Output, error) {
			return render.Output{Documents: manifest.Parse(path, 1, object)}, nil
		}})
	}
	return nil
}

func (s *Session) supplyTree(ctx context.Context, options discover.Options) error {
	tree, err := s.Open(ctx, options)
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

// supplyRemote takes the CRDs of a file, a chart or a folder in git. One that is not at hand is reported as unchecked.
func (s *Session) supplyRemote(ctx context.Context, address string) error {
	source, within, set := crdSource(address)
	top, err := s.Reading.Path(ctx, source)
	if errors.Is(err, render.ErrNoSuchVersion) {
		return fmt.Errorf("crds: %s: %w", source, err)
	} else if err != nil {
		s.lacking = append(s.lacking, result.Unchecked{File: secret.URLs(address), Reason: "these CRDs are not used: " + err.Error()})
		return nil //nolint:nilerr // The report has it.
	}
	path := fleet.Join(top, within)
	if !s.Reading.Files.Exists(path) {
		return fmt.Errorf("crds: %s has no path %s", source, within)
	}
	first := len(s.supplied)
	if err := s.supplyTree(ctx, discover.Options{Host: s.Reading.Host, Paths: []string{path}, Set: set}); err != nil {
		return fmt.Errorf("crds: %s: %w", source, err)
	}
	// A finding names the CRD's file, and its place in the cache would tell nothing.
	for i, build := range s.supplied[first:] {
		s.supplied[first+i].Load = func(ctx context.Context, env render.Environment) (render.Output, error) {
			output, err := build.Load(ctx, env)
			for _, d := range output.Documents {
				d.File = strings.TrimSpace(source.String() + " " + strings.TrimPrefix(filepath.ToSlash(strings.TrimPrefix(d.File, top)), "/"))
			}
			return output, err
		}
	}
	return nil
}

// crdSource reads an address as kustomize does, unless it is that of a chart.
func crdSource(address string) (source render.Source, within string, set []string) {
	base, query, _ := strings.Cut(address, "?")
	parameters, _ := url.ParseQuery(strings.ReplaceAll(query, "+", "%2B")) // What does not parse names no chart.
	chart := parameters.Get("chart")
	if slash := strings.LastIndexByte(base, '/'); chart == "" && strings.HasPrefix(base, "oci://") {
		base, chart = base[:slash], base[slash+1:]
	}
	if chart == "" {
		source, within = kustomize.SourceOf(address)
		return source, within, nil
	}
	chart, tag, _ := strings.Cut(chart, ":")
	return render.Source{Kind: render.HelmChart, URL: base, Chart: chart, Version: tag + parameters.Get("version")}, "", parameters["set"]
}
