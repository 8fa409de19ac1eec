package export

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"
	kubeyaml "sigs.k8s.io/yaml"

	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

// templateFormat is the version of the templates' parameters and names.
const templateFormat = "1"

const targetLabel = "crdpolicy.io/target"

// longestSlug leaves room for "crdpolicy", a family and a severity in the 63 characters that Gatekeeper allows a name.
const longestSlug = 32

type object[Spec any] struct {
	APIVersion string   `yaml:"apiVersion"`
	Kind       string   `yaml:"kind"`
	Metadata   metadata `yaml:"metadata"`
	Spec       Spec     `yaml:"spec"`
}

type metadata struct {
	Name        string            `yaml:"name"`
	Labels      map[string]string `yaml:"labels"`
	Annotations map[string]string `yaml:"annotations,omitempty"`
}

type templateSpec struct {
	CRD struct {
		Spec struct {
			Names struct {
				Kind string `yaml:"kind"`
			} `yaml:"names"`
			Validation struct {
				Schema schema `yaml:"openAPIV3Schema"`
			} `yaml:"validation"`
		} `yaml:"spec"`
	} `yaml:"crd"`
	Targets []templateTarget `yaml:"targets"`
}

type schema struct {
	Type        string            `yaml:"type"`
	Description string            `yaml:"description,omitempty"`
	Enum        []string          `yaml:"enum,omitempty,flow"`
	Required    []string          `yaml:"required,omitempty,flow"`
	Properties  map[string]schema `yaml:"properties,omitempty"`
}

type templateTarget struct {
	Target string `yaml:"target"`
	Code   []code `yaml:"code"`
}

type code struct {
	Engine string     `yaml:"engine"`
	Source regoSource `yaml:"source"`
}

type regoSource struct {
	Version string   `yaml:"version"`
	Rego    string   `yaml:"rego"`
	Libs    []string `yaml:"libs"`
}

type constraintSpec struct {
	EnforcementAction string `yaml:"enforcementAction"`
	Match             struct {
		Kinds              []matchKinds `yaml:"kinds"`
		ExcludedNamespaces []string     `yaml:"excludedNamespaces,omitempty"`
	} `yaml:"match"`
	Parameters struct {
		Severity    result.Severity `yaml:"severity"`
		AllowIgnore bool            `yaml:"allowIgnore"`
	} `yaml:"parameters"`
}

type matchKinds struct {
	APIGroups []string `yaml:"apiGroups,flow"`
	Kinds     []string `yaml:"kinds,flow"`
}

func (g *gatekeeper) template(part string, source regoSource) object[templateSpec] {
	var spec templateSpec
	spec.CRD.Spec.Names.Kind = g.kind(part)
	spec.CRD.Spec.Validation.Schema = schema{Type: "object", Required: []string{"severity"}, Properties: map[string]schema{
		"severity":    {Type: "string", Enum: []string{"error", "warning"}, Description: "The findings that this Constraint reports."},
		"allowIgnore": {Type: "boolean", Description: "Whether the annotation crdpolicy.io/ignore silences the rules that it names."},
	}}
	spec.Targets = []templateTarget{{Target: "admission.k8s.gatekeeper.sh", Code: []code{{Engine: "Rego", Source: source}}}}
	return object[templateSpec]{
		APIVersion: "templates.gatekeeper.sh/v1", Kind: "ConstraintTemplate", Spec: spec,
		Metadata: metadata{Name: strings.ToLower(g.kind(part)), Labels: g.labels(), Annotations: map[string]string{
			"description":         fmt.Sprintf("What %s would refuse, drop or warn of (%s).", g.target.Title, part),
			"crdpolicy.io/format": templateFormat,
		}},
	}
}

func (g *gatekeeper) constraint(part string, f *family, severity result.Severity) object[constraintSpec] {
	spec := constraintSpec{EnforcementAction: g.Action}
	if severity == result.Warning && g.Action == "deny" {
		spec.EnforcementAction = "warn"
	}
	spec.Match.Kinds = []matchKinds{{APIGroups: []string{"*"}, Kinds: f.kinds}}
	if f.name == general {
		spec.Match.Kinds[0].Kinds = []string{"*"}
	}
	spec.Match.ExcludedNamespaces = g.ExcludedNamespaces
	spec.Parameters.Severity, spec.Parameters.AllowIgnore = severity, g.AllowIgnore
	return object[constraintSpec]{
		APIVersion: "constraints.gatekeeper.sh/v1beta1", Kind: g.kind(part), Spec: spec,
		Metadata: metadata{Name: fmt.Sprintf("%s-%s-%ss", g.slug(), part, severity), Labels: g.labels()},
	}
}

func (g *gatekeeper) labels() map[string]string {
	return map[string]string{"app.kubernetes.io/managed-by": "crdpolicy", targetLabel: g.slug()}
}

// slug is the target's name as a label, a file and an object may have it. That of a captured cluster can be any text.
func (g *gatekeeper) slug() string {
	name := g.target.Name
	plain := strings.Join(words(name), "-")
	if len(name) <= longestSlug && plain == strings.ReplaceAll(name, ".", "-") {
		return name
	}
	digest := sha256.Sum256([]byte(name))
	return strings.TrimLeft(fmt.Sprintf("%s-%x", strings.TrimRight(plain[:min(len(plain), longestSlug-9)], "-"), digest[:4]), "-")
}

func words(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
}

// kind is such as CrdpolicyK8s1x21Workloads. The x keeps 1.1.12 apart from 1.11.2.
func (g *gatekeeper) kind(part string) string {
	kind := "Crdpolicy"
	for _, word := range words(strings.ReplaceAll(g.slug(), ".", "x") + "-" + part) {
		kind += string(unicode.ToUpper(rune(word[0]))) + word[1:]
	}
	return kind
}

// header begins every File.
const header = "---\n# Generated by `crdpolicy bundle gatekeeper`. DO NOT EDIT.\n"

func document[Spec any](o object[Spec]) ([]byte, error) {
	text := bytes.NewBufferString(header)
	encoder := yaml.NewEncoder(text)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(o), encoder.Close())
	return text.Bytes(), err
}

// appliedSize is the length of the JSON that kubectl apply would keep of the template.
func appliedSize(template object[templateSpec]) (int, error) {
	text, err := document(template)
	if err != nil {
		return 0, err
	}
	text, err = kubeyaml.YAMLToJSON(text)
	return len(text), err
}
