package helmfile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"text/template"

	"helm.sh/helm/v4/pkg/chart/v2/loader"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/render/templating"
)

func (r *reader) values() values {
	return loader.MergeMaps(r.own, r.given)
}

// execute renders a template of a state file, or of a release's values.
func (r *reader) execute(text, dir string, release values) (string, error) {
	r.shared.public.Template([]byte(text))
	all := r.values()
	data := values{
		"Values": all, "StateValues": all, "Namespace": "",
		"Environment": values{"Name": r.environment, "Values": all, "KubeContext": ""},
	}
	if release != nil {
		text := func(key string) any { return cmp.Or(release[key], any("")) }
		data["Release"] = values{"Name": text("name"), "Namespace": text("namespace"), "Chart": text("chart"), "Labels": release["labels"], "KubeContext": ""}
	}
	return r.run(text, dir, data)
}

func (r *reader) run(text, dir string, data any) (string, error) {
	unknown := func(reason string) func(...any) (string, error) {
		return func(...any) (string, error) { return "", unknownError(reason) }
	}
	runs, isSecret := unknown("a template runs a command, and nothing in a tree is run"), unknown("a template asks a store of secrets")
	t, err := template.New("template").Option("missingkey=error").Funcs(templating.Functions()).Funcs(template.FuncMap{
		"exec": runs, "envExec": runs, "fetchSecretValue": isSecret, "expandSecretRefs": isSecret,
		"requiredEnv": unknown("a template needs a variable of the environment"),
		"include":     unknown("a template includes a helper, which is not followed"),
		"readDir":     unknown("a template lists a folder"), "readDirEntries": unknown("a template lists a folder"),
		"setValueAtPath": unknown("a template changes its values"),
		// The environment here is not the one that deploys, and may hold secrets.
		"env": func(string) string { return "" },
		"isFile": func(name string) bool {
			return r.files.Exists(resolve(dir, name)) && !r.files.IsDir(resolve(dir, name))
		},
		"isDir": func(name string) bool { return r.files.IsDir(resolve(dir, name)) },
		"readFile": func(name string) (string, error) {
			content, err := r.read(resolve(dir, name))
			return string(content), err
		},
		"tpl":      func(text string, data any) (string, error) { return r.run(text, dir, data) },
		"getOrNil": func(path string, from any) any { return valueAt(from, path) },
		"get":      get,
		"required": func(message string, value any) (any, error) {
			if value == nil || value == "" {
				return nil, errors.New(message)
			}
			return value, nil
		},
	}).Parse(text)
	var out strings.Builder
	if err == nil {
		err = t.Execute(&out, data)
	}
	if err != nil && strings.Contains(text, "env \"") && !errors.Is(err, fs.ErrNotExist) {
		err = unknownError("a template fails without the variables of its environment")
	}
	return out.String(), err
}

// valueAt gives the value under keys joined by dots, or nil.
func valueAt(value any, path string) any {
	for key := range strings.SplitSeq(path, ".") {
		object, _ := value.(values)
		value = object[key]
	}
	return value
}

// get takes a path, perhaps a default, and the values.
func get(path string, rest ...any) (any, error) {
	if len(rest) == 0 {
		return nil, errors.New("get needs values")
	}
	if value := valueAt(rest[len(rest)-1], path); value != nil {
		return value, nil
	} else if len(rest) > 1 {
		return rest[0], nil
	}
	return nil, fmt.Errorf("no value at %s", path)
}
