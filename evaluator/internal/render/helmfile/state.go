package helmfile

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	"sigs.k8s.io/yaml"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render/helm"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render/worker"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/secret"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/workspace"
)

const defaultEnvironment = "default"

// maxNesting ends state files that include each other.
const maxNesting = 16

type values = map[string]any

// state is a part of a state file.
type state struct {
	Bases        []string
	Helmfiles    []json.RawMessage
	Values       []any
	Environments map[string]*struct {
		Values, Secrets []any
	}
	Repositories []struct {
		Name, URL string
		OCI       bool
	}
	Namespace string
	Templates map[string]values
	Releases  []values
}

// reader reads a state file for one environment.
type reader struct {
	files       *workspace.Workspace
	top         string
	environment string
	// own are the state's values, and given those of the state that includes it, which win.
	own, given values
	doubt      string
	// isDeclared says that the state names the environment.
	isDeclared bool
	depth      int
	shared     *shared
}

// shared is what all readers of one job add to.
type shared struct {
	read, environments []string
	public             secret.Public
}

var task = worker.Define("helmfile", func(_ context.Context, host worker.Host, j job) (p plan) {
	all := &shared{environments: []string{defaultEnvironment}}
	isDeclared := false
	for i := 0; i < len(all.environments); i++ { //nolint:intrange // Reading one declares the others.
		r := &reader{files: host.Files, top: j.Top, environment: all.environments[i], shared: all}
		env := environment{Name: r.environment}
		var err error
		if env.Releases, err = r.releasesOf(j.File); err != nil {
			unknown, isUnknown := errors.AsType[unknownError](err)
			if env.Failure, env.IsCertain = string(unknown), !isUnknown; !isUnknown {
				env.Failure = render.OneLine(all.public.Message(err.Error()))
			}
		}
		isDeclared = isDeclared || i == 0 && r.isDeclared
		p.Environments = append(p.Environments, env)
	}
	// Where there are others, nobody uses a default that is not declared.
	if len(p.Environments) > 1 && !isDeclared {
		p.Environments = p.Environments[1:]
	}
	p.Read = slices.Compact(slices.Sorted(slices.Values(all.read)))
	return p
})

// unknownError says what the tree alone does not tell.
type unknownError string

func (e unknownError) Error() string { return string(e) }

func (r *reader) read(file string) ([]byte, error) {
	r.shared.public.Text(file)
	if !workspace.Within(r.top, r.files.RealPath(file)) {
		return nil, unknownError(filepath.Base(file) + " lies outside the repository")
	}
	r.shared.read = append(r.shared.read, r.files.RealPath(file))
	return render.ReadFile(r.files, file)
}

var separator = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^---[ \t\r]*$`) })

// load lays the parts of a file, and its bases, over a state. Each part sees the values of those before it.
func (r *reader) load(file, dir string, into *state) error {
	text, err := r.read(file)
	if r.depth++; err != nil || r.depth > maxNesting {
		return cmp.Or(err, errors.New("the state files include each other"))
	}
	defer func() { r.depth-- }()
	for _, part := range separator().Split(string(text), -1) {
		if strings.HasSuffix(file, ".gotmpl") {
			if part, err = r.execute(part, dir, nil); err != nil {
				return err
			}
		}
		var s state
		if err := yaml.Unmarshal([]byte(part), &s); err != nil && strings.Contains(part, "{{") {
			return unknownError("it is a template, which Helmfile 1 renders only under a name that ends in .gotmpl")
		} else if err != nil {
			return fmt.Errorf("%s: %w", filepath.Base(file), err)
		}
		for _, base := range s.Bases {
			if err := r.load(resolve(dir, base), dir, into); err != nil {
				return err
			}
		}
		if err := r.takeValues(s, dir); err != nil {
			return err
		}
		into.Helmfiles, into.Repositories = append(into.Helmfiles, s.Helmfiles...), append(into.Repositories, s.Repositories...)
		into.Releases, into.Namespace = append(into.Releases, s.Releases...), cmp.Or(s.Namespace, into.Namespace)
		maps.Copy(into.Templates, s.Templates)
	}
	return nil
}

func resolve(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

func (r *reader) takeValues(s state, dir string) error {
	for _, name := range slices.Sorted(maps.Keys(s.Environments)) {
		if !slices.Contains(r.shared.environments, name) {
			r.shared.environments = append(r.shared.environments, name)
		}
	}
	own, isDeclared := s.Environments[r.environment]
	entries := s.Values
	if r.isDeclared = r.isDeclared || isDeclared; own != nil {
		if entries = append(entries, own.Values...); len(own.Secrets) > 0 {
			r.doubt = "its environment has secrets, which are not read"
		}
	}
	merged, err := r.merge(entries, dir)
	r.own = loader.MergeMaps(r.own, merged)
	return err
}

func (r *reader) merge(entries []any, dir string) (merged values, _ error) {
	layers, err := r.layersOf(entries, dir, nil)
	for _, layer := range layers {
		var more values
		err = cmp.Or(err, yaml.Unmarshal(layer.Text, &more))
		merged = loader.MergeMaps(merged, more)
	}
	return merged, err
}

// layersOf reads a list of files and inline maps.
func (r *reader) layersOf(entries []any, dir string, of values) (layers []helm.Layer, _ error) {
	for _, entry := range entries {
		name, isFile := entry.(string)
		if !isFile {
			text, _ := json.Marshal(entry) // It came from JSON.
			layers = append(layers, helm.Layer{Text: text})
			continue
		}
		if strings.Contains(name, "://") {
			return nil, unknownError("some of its values are remote")
		}
		for _, file := range r.glob(resolve(dir, name)) {
			text, err := r.read(file)
			if err == nil && strings.HasSuffix(file, ".gotmpl") {
				var rendered string
				rendered, err = r.execute(string(text), dir, of)
				text, file = []byte(rendered), ""
			}
			if errors.Is(err, fs.ErrNotExist) && of["missingFileHandler"] != nil && of["missingFileHandler"] != "Error" {
				continue
			} else if err != nil {
				return nil, err
			}
			layers = append(layers, helm.Layer{File: file, Text: text})
		}
	}
	return layers, nil
}

func (r *reader) glob(pattern string) (files []string) {
	dir, rest := doublestar.SplitPattern(filepath.ToSlash(pattern))
	if !strings.ContainsAny(rest, "*?[") {
		return []string{pattern}
	}
	names, _ := fs.Glob(r.files.Sub(dir), rest) // A malformed pattern matches nothing.
	for _, name := range names {
		files = append(files, filepath.Join(dir, name))
	}
	return files
}

func (r *reader) releasesOf(file string) (releases []release, _ error) {
	s, dir := state{Templates: map[string]values{}}, filepath.Dir(file)
	if err := r.load(file, dir, &s); err != nil {
		return nil, err
	}
	for _, entry := range s.Helmfiles {
		var nested struct {
			Path   string
			Values []any
		}
		if json.Unmarshal(entry, &nested.Path) != nil && json.Unmarshal(entry, &nested) != nil || strings.Contains(nested.Path, "://") {
			return nil, unknownError("it includes a state file that is remote")
		}
		given, err := r.merge(nested.Values, dir)
		for _, path := range r.glob(resolve(dir, nested.Path)) {
			inner := &reader{files: r.files, top: r.top, environment: r.environment, given: given, depth: r.depth + 1, shared: r.shared}
			more, failure := inner.releasesOf(path)
			releases, err = append(releases, more...), cmp.Or(err, failure)
		}
		if err != nil {
			return nil, err
		}
	}
	for _, written := range s.Releases {
		if one, isInstalled := r.releaseOf(written, s, file); isInstalled {
			releases = append(releases, one)
		}
	}
	return releases, nil
}
