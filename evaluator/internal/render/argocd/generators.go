package argocd

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/gobwas/glob"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/yaml"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render/fleet"
)

// parameters fill in the template of an ApplicationSet once.
type parameters = map[string]any

type generator struct {
	List *struct {
		Elements     []parameters
		ElementsYaml string
	}
	Git *struct {
		RepoURL, Revision, PathParamPrefix string
		Directories, Files                 []pathPattern
		Values                             map[string]string
	}
	Clusters *struct {
		Selector metav1.LabelSelector
		Values   map[string]string
	}
	Matrix, Merge *struct {
		Generators []json.RawMessage
		MergeKeys  []string
	}
	Selector *metav1.LabelSelector
}

type pathPattern struct {
	Path    string
	Exclude bool
}

// unknownError says why the Applications of a set cannot be told from the tree.
type unknownError string

func (e unknownError) Error() string { return string(e) }

// maxApplications bounds what one set may make.
const maxApplications = 10_000

// expansion is the work on one set.
type expansion struct {
	*tool
	set    *fleet.Deployer
	syntax syntax
	inputs []string
}

func (e *expansion) generate(ctx context.Context, text json.RawMessage) (all []parameters, err error) {
	var g generator
	switch {
	case json.Unmarshal(text, &g) != nil:
		return nil, unknownError("a generator has a value of the wrong type")
	case g.List != nil:
		if yaml.Unmarshal([]byte(g.List.ElementsYaml), &all) != nil {
			return nil, errors.New("elementsYaml is no list of maps")
		}
		all = append(g.List.Elements, all...)
	case g.Git != nil:
		all, err = e.fromGit(ctx, g)
	case g.Clusters != nil:
		all, err = e.fromClusters(ctx, g)
	case g.Matrix != nil:
		all, err = e.product(ctx, g.Matrix.Generators)
	case g.Merge != nil:
		all, err = e.merged(ctx, g.Merge.Generators, g.Merge.MergeKeys)
	default:
		return nil, unknownError("a generator asks a service, so its Applications are not known")
	}
	if err != nil || g.Selector == nil {
		return all, err
	}
	selector, err := metav1.LabelSelectorAsSelector(g.Selector)
	if err != nil {
		return nil, unknownError("a generator's selector is not one of labels")
	}
	return slices.DeleteFunc(all, func(p parameters) bool { return !selector.Matches(labels.Set(flat(p))) }), nil
}

// flat gives each value under its keys joined by dots.
func flat(p parameters) map[string]string {
	values := map[string]string{}
	var add func(prefix string, value any)
	add = func(prefix string, value any) {
		switch value := value.(type) {
		case map[string]any:
			for key, child := range value {
				add(strings.TrimPrefix(prefix+"."+key, "."), child)
			}
		case []any:
			for i, child := range value {
				add(prefix+"."+strconv.Itoa(i), child)
			}
		default:
			values[prefix] = fmt.Sprint(value)
		}
	}
	add("", p)
	return values
}

func (e *expansion) product(ctx context.Context, generators []json.RawMessage) (all []parameters, _ error) {
	if len(generators) != 2 {
		return nil, errors.New("a matrix takes two generators")
	}
	first, err := e.generate(ctx, generators[0])
	if err != nil {
		return nil, err
	}
	// The second may use what the first gives.
	filled, err := e.fill(ctx, filling{Template: generators[1], Parameters: first, IsPartial: true})
	if err != nil {
		return nil, err
	}
	for i, a := range first {
		second, err := e.generate(ctx, filled[i])
		if err != nil {
			return nil, err
		}
		for _, b := range second {
			all = append(all, loader.MergeMaps(b, a))
		}
		if len(all) > maxApplications {
			return nil, unknownError(fmt.Sprintf("it makes more than %d Applications", maxApplications))
		}
	}
	return all, nil
}

func (e *expansion) merged(ctx context.Context, generators []json.RawMessage, keys []string) (base []parameters, _ error) {
	keyOf := func(p parameters) (key string) {
		values := flat(p)
		for _, name := range keys {
			key += values[name] + "\x00"
		}
		return key
	}
	places := map[string]int{}
	for i, text := range generators {
		all, err := e.generate(ctx, text)
		if err != nil {
			return nil, err
		}
		for _, p := range all {
			if place, isKnown := places[keyOf(p)]; i == 0 {
				places[keyOf(p)], base = len(base), append(base, p)
			} else if isKnown {
				base[place] = loader.MergeMaps(base[place], p)
			}
		}
	}
	return base, nil
}

var notInName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[^-a-z0-9.]`) })

func normalized(name string) string {
	name = notInName().ReplaceAllString(strings.ToLower(name), "-")
	return strings.Trim(name[:min(len(name), 253)], "-.")
}

func (e *expansion) fromGit(ctx context.Context, g generator) (all []parameters, _ error) {
	patterns, wantsFiles := slices.Concat(g.Git.Directories, g.Git.Files), len(g.Git.Directories) == 0
	for _, pattern := range patterns {
		fixed, _ := doublestar.SplitPattern(pattern.Path)
		e.learn(ctx, e.set, g.Git.RepoURL, fixed)
	}
	// A pattern such as * says nothing of the repository, so the set's own is taken for it.
	if key := fleet.Normal(g.Git.RepoURL); len(e.tops) == 0 && len(patterns) > 0 && strings.HasPrefix(patterns[0].Path, "*") {
		e.tops[key] = e.RepositoryOf(e.set.Real)
	}
	top, _, failure := e.repository(ctx, e.set, g.Git.RepoURL, g.Git.Revision, []any{"spec", "generators"})
	if failure != nil {
		return nil, unknownError("the repository of its git generator is not this one; crdpolicy fetch would get it")
	}
	isTaken := func(name string) (taken bool) {
		for _, pattern := range patterns {
			matches, _ := path.Match(pattern.Path, name)
			if compiled, err := glob.Compile(pattern.Path); wantsFiles && err == nil {
				// Files are matched as by git ls-files, whose * crosses folders.
				matches = compiled.Match(name) || doublestar.MatchUnvalidated(pattern.Path, name)
			}
			if matches && pattern.Exclude {
				return false
			}
			taken = taken || matches
		}
		return taken
	}
	err := fs.WalkDir(e.Files.Sub(top), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
			return err
		case entry.IsDir() && (strings.HasPrefix(entry.Name(), ".") || e.Ignored(filepath.Join(top, name), true)):
			return fs.SkipDir
		case entry.IsDir() == wantsFiles || entry.Type()&fs.ModeSymlink != 0 || !isTaken(name):
			return nil
		}
		found, err := e.parametersOf(top, name, wantsFiles, g.Git.PathParamPrefix)
		all = append(all, found...)
		return err
	})
	if err != nil {
		return nil, err
	}
	return e.withValues(ctx, all, g.Git.Values)
}

func (e *expansion) parametersOf(top, name string, isFile bool, prefix string) ([]parameters, error) {
	all, dir, about := []parameters{{}}, name, parameters{}
	if isFile {
		text, err := render.ReadFile(e.Files, filepath.Join(top, name))
		if err != nil || yaml.Unmarshal(text, &all[0]) != nil && yaml.Unmarshal(text, &all) != nil {
			return nil, fmt.Errorf("%s is neither a map nor a list of maps", name)
		}
		dir, about["filename"], about["filenameNormalized"] = path.Dir(name), path.Base(name), normalized(path.Base(name))
		e.inputs = append(e.inputs, filepath.Join(top, name))
	}
	about["basename"], about["basenameNormalized"] = path.Base(dir), normalized(path.Base(dir))
	own := parameters{"path": about}
	var segments []any
	for i, segment := range strings.Split(dir, "/") {
		if segments = append(segments, segment); !e.syntax.GoTemplate {
			own[fmt.Sprintf("path[%d]", i)] = segment
		}
	}
	if e.syntax.GoTemplate {
		about["path"], about["segments"] = dir, segments
	} else {
		for key, value := range about {
			own["path."+key] = value
		}
		own["path"] = dir
	}
	if prefix != "" {
		own = parameters{prefix: own}
	}
	for i := range all {
		all[i] = loader.MergeMaps(all[i], own)
	}
	return all, nil
}

// withValues adds a generator's values, which may use its parameters.
func (e *expansion) withValues(ctx context.Context, all []parameters, values map[string]string) ([]parameters, error) {
	if len(values) == 0 {
		return all, nil
	}
	text, _ := json.Marshal(values) // They are text.
	filled, err := e.fill(ctx, filling{Template: text, Parameters: all, IsPartial: true})
	for i := range filled {
		var own parameters
		err, all[i]["values"] = cmp.Or(err, json.Unmarshal(filled[i], &own)), own
	}
	return all, err
}

// clusters gives the parameters of those that the tree declares as Secrets.
func (t *tool) clusters() (all []parameters) {
	for _, d := range t.All("Secret") {
		var object struct {
			Data       map[string][]byte
			StringData map[string]string
			Metadata   struct{ Labels, Annotations parameters }
		}
		_ = json.Unmarshal(d.JSON(), &object) // Encrypted data does not decode, and the rest is enough.
		if object.Metadata.Labels["argocd.argoproj.io/secret-type"] != "cluster" {
			continue
		}
		value := func(key string) string { return cmp.Or(object.StringData[key], string(object.Data[key])) }
		name := value("name")
		if name == "" || strings.HasPrefix(name, "ENC[") {
			name = d.Text("metadata", "name")
		}
		all = append(all, parameters{
			"name": name, "nameNormalized": normalized(name), "server": value("server"), "project": value("project"),
			"metadata": parameters{"labels": object.Metadata.Labels, "annotations": object.Metadata.Annotations},
		})
	}
	return all
}

func (e *expansion) fromClusters(ctx context.Context, g generator) ([]parameters, error) {
	all := e.clusters()
	selector, err := metav1.LabelSelectorAsSelector(&g.Clusters.Selector)
	if len(all) == 0 || err != nil {
		return nil, unknownError("its clusters are not in the tree, so its Applications are not known")
	}
	all = slices.DeleteFunc(all, func(p parameters) bool {
		metadata, _ := p["metadata"].(parameters)
		own, _ := metadata["labels"].(parameters)
		return !selector.Matches(labels.Set(flat(own)))
	})
	if selector.Empty() && !slices.ContainsFunc(all, func(p parameters) bool { return p["server"] == inClusterServer }) {
		all = append(all, parameters{"name": InCluster, "nameNormalized": InCluster, "server": inClusterServer, "project": ""})
	}
	return e.withValues(ctx, all, g.Clusters.Values)
}
