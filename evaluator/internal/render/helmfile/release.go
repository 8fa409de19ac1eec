package helmfile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/chart/v2/loader"
	"sigs.k8s.io/yaml"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render/helm"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/workspace"
)

type releaseSpec struct {
	Name, Namespace, Chart, Condition, InstalledTemplate string
	Version                                              any
	Installed                                            *bool
	Values, ValuesTemplate, Secrets                      []any
	Set, SetTemplate, SetString                          []assignment
	// With these, Helmfile makes another chart of it first.
	JSONPatches, StrategicMergePatches, Transformers, Dependencies []any
}

type assignment struct {
	Name, File string
	Value      any
	Values     []any
}

func (a assignment) text() string {
	escape := strings.NewReplacer(",", `\,`, "{", `\{`, "}", `\}`)
	if a.Values == nil {
		return a.Name + "=" + escape.Replace(fmt.Sprint(cmp.Or(a.Value, any(""))))
	}
	var items []string
	for _, item := range a.Values {
		items = append(items, escape.Replace(fmt.Sprint(item)))
	}
	return a.Name + "={" + strings.Join(items, ",") + "}"
}

// inherited lays a release over the templates that it names.
func inherited(written values, templates map[string]values, depth int) values {
	parents, _ := written["inherit"].([]any)
	for _, parent := range parents {
		entry, _ := parent.(values)
		name, _ := entry["template"].(string)
		except, _ := entry["except"].([]any)
		if depth > maxNesting {
			break
		}
		base := maps.Clone(inherited(templates[name], templates, depth+1))
		maps.DeleteFunc(base, func(key string, _ any) bool { return slices.Contains(except, any(key)) })
		merged := loader.MergeMaps(base, written)
		for key, value := range base {
			first, isList := value.([]any)
			if more, bothAre := written[key].([]any); isList && bothAre {
				merged[key] = slices.Concat(first, more)
			}
		}
		written = merged
	}
	return written
}

// fillRelease renders the fields that may use the release's own name and namespace. Inline values are left as they are.
func (r *reader) fillRelease(written values, dir string) (spec releaseSpec, err error) {
	fill := func(value any) any {
		text, isText := value.(string)
		if !isText || !strings.Contains(text, "{{") {
			return value
		}
		filled, failure := r.execute(text, dir, written)
		err = cmp.Or(err, failure)
		return filled
	}
	for _, key := range []string{"name", "namespace", "chart", "version", "installedTemplate"} {
		written[key] = fill(written[key])
	}
	files, _ := written["values"].([]any)
	files = slices.Clone(files)
	for i := range files {
		files[i] = fill(files[i])
	}
	written["values"] = files
	for _, key := range []string{"valuesTemplate", "setTemplate"} {
		text, _ := yaml.Marshal(written[key]) // It came from YAML.
		filled, _ := fill(string(text)).(string)
		var list []any
		err, written[key] = cmp.Or(err, yaml.Unmarshal([]byte(filled), &list)), list
	}
	text, _ := json.Marshal(written) // It came from JSON.
	return spec, cmp.Or(err, json.Unmarshal(text, &spec))
}

func (r *reader) releaseOf(written values, s state, file string) (one release, isInstalled bool) {
	dir := filepath.Dir(file)
	written = maps.Clone(inherited(written, s.Templates, 0))
	spec, err := r.fillRelease(written, dir)
	if spec.Installed != nil && !*spec.Installed || strings.TrimSpace(spec.InstalledTemplate) == "false" ||
		spec.Condition != "" && valueAt(r.values(), spec.Condition) != true {
		return one, false
	}
	one = release{File: file, Name: spec.Name, Namespace: cmp.Or(s.Namespace, spec.Namespace), Doubt: r.doubt}
	if spec.Version != nil {
		one.Version = fmt.Sprint(spec.Version)
	}
	r.findChart(&one, spec.Chart, s, dir)
	if err == nil {
		one.Layers, err = r.layersOf(slices.Concat(spec.ValuesTemplate, spec.Values), dir, written)
	}
	for i, a := range slices.Concat(spec.SetString, spec.SetTemplate, spec.Set) {
		if one.Layers = append(one.Layers, helm.Layer{Set: a.text(), AsString: i < len(spec.SetString)}); a.File != "" {
			one.Doubt = "a value is set from a file, which is not read"
		}
	}
	isReference := func(l helm.Layer) bool {
		return bytes.Contains(l.Text, []byte("ref+")) || strings.Contains(l.Set, "=ref+")
	}
	if len(spec.Secrets) > 0 || slices.ContainsFunc(one.Layers, isReference) {
		one.Doubt = "some of its values are in a store of secrets"
	}
	if len(spec.JSONPatches)+len(spec.StrategicMergePatches)+len(spec.Transformers)+len(spec.Dependencies) > 0 {
		one.Doubt = "Helmfile patches its chart, which is not done here"
	}
	if unknown, isUnknown := errors.AsType[unknownError](err); isUnknown {
		one.Gap = string(unknown)
	} else if err != nil && r.doubt != "" {
		one.Gap = r.doubt
	} else if err != nil {
		one.Fault = "Helmfile cannot make its values: " + render.OneLine(r.shared.public.Message(err.Error()))
	}
	return one, true
}

func (r *reader) findChart(one *release, chart string, s state, dir string) {
	alias, name, _ := strings.Cut(chart, "/")
	for _, repository := range s.Repositories {
		if repository.Name == alias {
			if one.Repository, one.Chart = repository.URL, name; repository.OCI && !strings.Contains(repository.URL, "://") {
				one.Repository = "oci://" + repository.URL
			}
			return
		}
	}
	local := r.files.RealPath(resolve(dir, chart))
	switch {
	case strings.HasPrefix(chart, "oci://"):
		one.Repository, one.Chart = path.Split(chart)
		if name, tag, hasTag := strings.Cut(one.Chart, ":"); hasTag {
			one.Chart, one.Version = name, tag
		}
	case !r.files.Exists(local) && strings.HasPrefix(chart, "."):
		one.Fault = "there is no chart " + chart
	case !r.files.Exists(local) || !workspace.Within(r.top, local):
		one.Gap = "its chart is in a repository that the state file does not name"
	case r.files.IsDir(local) && !r.files.Exists(filepath.Join(local, "Chart.yaml")):
		one.Gap = "its chart is a folder of manifests, which is checked on its own"
	default:
		one.Chart = local
	}
}
