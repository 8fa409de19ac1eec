package helm

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
)

// checkSchemas holds the values against the values.schema.json of a chart and its subcharts, and reports whether
// Helm would go on.
func (one *release) checkSchemas(c *chart.Chart, values map[string]any) bool {
	ok := c.Schema == nil || one.checkSchema(c, values)
	for _, subchart := range c.Dependencies() {
		if own, isTable := values[subchart.Name()].(map[string]any); isTable {
			ok = one.checkSchemas(subchart, own) && ok
		}
	}
	return ok
}

func (one *release) checkSchema(c *chart.Chart, values map[string]any) bool {
	schemaFile := one.paths[rawFile(c, chartutil.SchemafileName)]
	schema, err := compileSchema(c.Schema)
	if _, isElsewhere := errors.AsType[*jsonschema.LoadURLError](err); isElsewhere {
		one.skip(schemaFile, 0, "the schema refers to another, which is not fetched; the values are not held against it")
		return true
	}
	if err != nil {
		one.fail(schemaFile, 0, "Helm cannot use the schema: "+render.OneLine(err.Error()))
		return false
	}

	refusal, refused := errors.AsType[*jsonschema.ValidationError](schema.Validate(values))
	if !refused {
		return true
	}
	wanted, wrong := sortCauses(refusal, values)
	if one.Exact {
		wanted, wrong = nil, append(wrong, suffixed(wanted, " is missing")...)
	}
	if len(wrong) > 0 && !one.incomplete {
		one.fail(one.valuesFile(), 0, "the schema of chart "+c.Name()+" refuses the values: "+list(wrong))
	} else {
		one.skip(schemaFile, 0, "the chart needs values, which --values or --set can give: "+list(append(wanted, wrong...)))
	}
	return false
}

func compileSchema(text []byte) (*jsonschema.Schema, error) {
	const address = "file:///values.schema.json"
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	if err != nil {
		return nil, err
	}
	compiler := jsonschema.NewCompiler()
	// A loader without schemes reads neither hosts nor files.
	compiler.UseLoader(jsonschema.SchemeURLLoader{})
	if err := compiler.AddResource(address, document); err != nil {
		return nil, err
	}
	return compiler.Compile(address)
}

// sortCauses tells values that are left for the user to give from those that are wrong. It names places and
// keywords only, since the library's messages quote values, and those may be secret.
func sortCauses(refusal *jsonschema.ValidationError, values map[string]any) (wanted, wrong []string) {
	for _, cause := range refusal.Causes {
		causeWanted, causeWrong := sortCauses(cause, values)
		wanted, wrong = append(wanted, causeWanted...), append(wrong, causeWrong...)
	}
	switch cause := refusal.ErrorKind.(type) {
	case *kind.AnyOf, *kind.OneOf:
		if len(wanted) > 0 {
			return wanted, nil
		}
	case *kind.Required:
		for _, name := range cause.Missing {
			wanted = append(wanted, valueName(refusal, name))
		}
	case *kind.AdditionalProperties:
		for _, name := range cause.Properties {
			wrong = append(wrong, valueName(refusal, name)+" is not allowed")
		}
	}
	switch {
	case len(wanted)+len(wrong) > 0:
		return wanted, wrong
	case isBlank(values, refusal.InstanceLocation):
		return []string{valueName(refusal)}, nil
	}
	return nil, []string{valueName(refusal) + " fails its " + strings.Join(refusal.ErrorKind.KeywordPath(), ".") + " check"}
}

func valueName(refusal *jsonschema.ValidationError, more ...string) string {
	return strings.Join(slices.Concat([]string{".Values"}, refusal.InstanceLocation, more), ".")
}

func isBlank(value any, location []string) bool {
	switch value := value.(type) {
	case map[string]any:
		if len(location) == 0 {
			return len(value) == 0
		}
		return isBlank(value[location[0]], location[1:])
	case []any:
		return len(value) == 0
	}
	return value == nil || value == ""
}

func list(items []string) string {
	slices.Sort(items)
	return render.OneLine(strings.Join(slices.Compact(items), ", "))
}

func suffixed(items []string, suffix string) []string {
	for i := range items {
		items[i] += suffix
	}
	return items
}
