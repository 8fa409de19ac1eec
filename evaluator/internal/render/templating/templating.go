// Package templating holds the functions that the Go templates of Argo CD and Helmfile have in common.
package templating

import (
	"strings"
	"text/template"

	"github.com/Masterminds/sprig/v3"
	"sigs.k8s.io/yaml"
)

// Functions gives Sprig's and those for YAML, less the ones that read the environment or ask the network.
func Functions() template.FuncMap {
	functions := sprig.TxtFuncMap()
	for _, name := range []string{"env", "expandenv", "getHostByName"} {
		delete(functions, name)
	}
	functions["toYaml"] = func(value any) (string, error) {
		text, err := yaml.Marshal(value)
		return strings.TrimSuffix(string(text), "\n"), err
	}
	functions["fromYaml"] = func(text string) (values map[string]any, err error) {
		return values, yaml.Unmarshal([]byte(text), &values)
	}
	functions["fromYamlArray"] = func(text string) (values []any, err error) {
		return values, yaml.Unmarshal([]byte(text), &values)
	}
	return functions
}
