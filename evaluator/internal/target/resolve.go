package target

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/parallel"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/workspace"
)

// Resolve returns the targets that specs name, in order and each once. A spec is a name, a range of names,
// the path of a built bundle, or several of those with commas between them.
// A switch in options applies to the targets that have it, and is an error if none does.
func Resolve(specs []string, options Options) ([]*Target, error) {
	c, err := embedded()
	if err != nil {
		return nil, err
	}
	return c.resolve(specs, options)
}

func (c *catalog) resolve(specs []string, options Options) ([]*Target, error) {
	settings, err := parseOptions(options)
	if err != nil {
		return nil, err
	}
	subjects, err := c.subjects(splitSpecs(specs))
	if err != nil {
		return nil, err
	}
	if len(subjects) == 0 {
		return nil, errors.New("no target was given")
	}
	targets, err := parallel.Collect(context.Background(), subjects, func(_ context.Context, s subject) (*Target, error) { return c.cut(s, settings) })
	if err != nil {
		return nil, err
	}
	if err := c.checkUsed(settings); err != nil {
		return nil, err
	}
	return targets, nil
}

// splitSpecs splits at commas, except in the name of a file.
func splitSpecs(specs []string) []string {
	var parts []string
	for _, spec := range specs {
		if strings.Contains(spec, ",") && isFile(spec) {
			parts = append(parts, spec)
			continue
		}
		for part := range strings.SplitSeq(spec, ",") {
			if part = strings.TrimSpace(part); part != "" {
				parts = append(parts, part)
			}
		}
	}
	return parts
}

func (c *catalog) subjects(specs []string) ([]subject, error) {
	known := knownNames(c.files)
	var subjects []subject
	var origins []string // of each subject, its name or its file
	for _, spec := range specs {
		names, err := expandName(known, spec)
		if err != nil && !looksLikeBundle(spec) {
			return nil, err
		}
		if file := filepath.Clean(spec); err != nil && !slices.Contains(origins, file) {
			s, err := c.readBundle(spec)
			if err != nil {
				return nil, err
			}
			subjects, origins = append(subjects, s), append(origins, file)
		}
		for _, n := range names {
			if slices.Contains(origins, n.String()) {
				continue
			}
			s, err := c.builtIn(n)
			if err != nil {
				return nil, err
			}
			subjects, origins = append(subjects, s), append(origins, s.name)
		}
	}
	// Reports tell targets apart by name, so a bundle whose name is taken goes by its path.
	count := map[string]int{}
	for _, s := range subjects {
		count[s.name]++
	}
	for i := range subjects {
		if count[subjects[i].name] > 1 {
			subjects[i].name = origins[i]
		}
	}
	return subjects, nil
}

func (c *catalog) builtIn(n name) (subject, error) {
	file, err := readTargetFile(c.files, n)
	s := subject{name: n.String(), vendor: n.vendor, kubernetes: n.version, overrides: file.Behaviours, defaultGates: file.Gates}
	if n.prefix == openShiftPrefix {
		s.kubernetes, s.openShift = version{release: file.Kubernetes}, n.version
	}
	return s, err
}

func looksLikeBundle(spec string) bool {
	return strings.HasSuffix(spec, ".gz") || strings.HasSuffix(spec, ".tgz") || strings.ContainsAny(spec, `/\`) || isFile(spec)
}

func isFile(path string) bool {
	info, err := workspace.Disk().Stat(path)
	return err == nil && !info.IsDir()
}
