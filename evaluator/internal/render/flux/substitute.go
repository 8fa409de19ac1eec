package flux

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/fluxcd/pkg/envsubst"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render/fleet"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/secret"
)

type postBuild struct {
	Substitute         map[string]string
	SubstituteFrom     []reference
	SubstituteStrategy string
}

// variables are those of one Kustomization.
type variables struct {
	values map[string]string
	// always says that Flux substitutes even without any.
	always bool
	// isOpen says that some are not known, and mayHaveMore that not even their names are.
	isOpen, mayHaveMore bool
	// secrets are the values from Secrets, and files the real paths of the objects that gave any.
	secrets, files []string
}

func (t *tool) variablesOf(d *fleet.Deployer, post *postBuild) variables {
	v := variables{values: map[string]string{}, secrets: d.Secrets}
	if post == nil {
		return v
	}
	for _, from := range post.SubstituteFrom {
		holder := t.find(from.from(d.Document))
		if holder == nil {
			v.isOpen, v.mayHaveMore = true, true
			continue
		}
		v.files = append(v.files, t.Files.RealPath(holder.File))
		for name, value := range dataOf(holder) {
			if isEncrypted(value) {
				value = "${" + name + "}"
			} else if from.Kind == "Secret" {
				v.secrets = append(slices.Clip(v.secrets), value)
			}
			v.values[name] = value
		}
	}
	maps.Copy(v.values, post.Substitute)
	for name, value := range v.values {
		v.values[name], v.isOpen = strings.ReplaceAll(value, "\n", ""), v.isOpen || strings.Contains(value, "${")
	}
	v.always = post.SubstituteStrategy == "Always"
	return v
}

// dataOf gives the values of a ConfigMap or a Secret.
func dataOf(holder *manifest.Document) map[string]string {
	var object struct{ Data, StringData map[string]string }
	_ = json.Unmarshal(holder.JSON(), &object) // The rules report a value of the wrong type.
	data := map[string]string{}
	for key, value := range object.Data {
		if decoded, err := base64.StdEncoding.DecodeString(value); err == nil && holder.Text("kind") == "Secret" {
			value = string(decoded)
		}
		data[key] = value
	}
	maps.Copy(data, object.StringData)
	return data
}

// isEncrypted knows a value under SOPS, and a whole file that a generator took in.
func isEncrypted(value string) bool {
	return strings.Contains(value, "ENC[AES256_GCM,")
}

var variableName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[_[:alpha:]][_[:alpha:][:digit:]]*$`) })

func (v variables) invalidName() (string, bool) {
	for _, name := range slices.Sorted(maps.Keys(v.values)) {
		if !variableName().MatchString(name) {
			return name, true
		}
	}
	return "", false
}

// editor does to each built object what Flux does before it applies it.
type editor struct {
	variables variables
	metadata  commonMetadata
	memo      *render.Memo
	// names are those of the variables, sorted. setting is what the result for any object depends on.
	names   []string
	setting string
}

func newEditor(memo *render.Memo, v variables, metadata commonMetadata) *editor {
	setting := fmt.Sprintf("%q %t %t", metadata, v.areSubstituted(), v.mayHaveMore)
	return &editor{variables: v, metadata: metadata, memo: memo, names: slices.Sorted(maps.Keys(v.values)), setting: setting}
}

func (v variables) areSubstituted() bool {
	return len(v.values) > 0 || v.mayHaveMore || v.always
}

// rewrite does the work once for all the clusters that agree on the variables which the object names.
func (e *editor) rewrite(text []byte) ([]byte, error) {
	setting := e.setting
	for _, name := range e.names {
		if namesVariable(text, name) {
			setting += fmt.Sprintf(" %s=%q", name, e.variables.values[name])
		}
	}
	return e.memo.Edit(text, setting, e.edit)
}

// namesVariable knows both ways in which an expression can begin: ${NAME and ${#NAME.
func namesVariable(text []byte, name string) bool {
	return bytes.Contains(text, []byte("${"+name)) || bytes.Contains(text, []byte("${#"+name))
}

func (e *editor) edit(text []byte) ([]byte, error) {
	var object unstructured.Unstructured
	if err := utiljson.Unmarshal(text, &object.Object); err != nil {
		return text, nil //nolint:nilerr // Whoever parses it says why it cannot be read.
	}
	const optOut = kustomizeGroup + "/substitute"
	v := e.variables
	if v.areSubstituted() && hasExpression(string(text)) &&
		object.GetLabels()[optOut] != "disabled" && object.GetAnnotations()[optOut] != "disabled" {
		if filled, isSimple := v.substituteWords(object.Object); isSimple {
			object.Object, _ = filled.(map[string]any)
		} else if err := v.substitute(text, &object.Object); err != nil {
			return nil, err
		}
	}
	for part, values := range map[string]map[string]string{"labels": e.metadata.Labels, "annotations": e.metadata.Annotations} {
		if value, _, _ := unstructured.NestedFieldNoCopy(object.Object, "metadata", part); value == nil {
			unstructured.RemoveNestedField(object.Object, "metadata", part)
		}
		for name, value := range values {
			_ = unstructured.SetNestedField(object.Object, value, "metadata", part, name) // The rules report metadata that is no map.
		}
	}
	return json.Marshal(object.Object)
}

func (v variables) valueOf(name string) (string, bool) {
	value, isKnown := v.values[name]
	if !isKnown && v.mayHaveMore {
		value = "${" + name + "}"
	}
	return value, true
}

// hasExpression reports whether substitution may change a text.
func hasExpression(text string) bool {
	return strings.Contains(text, "${") || strings.Contains(text, "$$")
}

// word matches a text that YAML writes bare and on one line, and reads as a string unless it is a boolean or null.
var word = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z$/][\w${}./@=:-]*[\w}/]$`) })

// substituteWords spares the way through YAML where each text with a variable is a word, before and after.
func (v variables) substituteWords(value any) (filled any, isSimple bool) {
	switch value := value.(type) {
	case string:
		if !hasExpression(value) {
			return value, true
		}
		text, err := envsubst.Eval(value, v.valueOf)
		isTyped := slices.Contains([]string{"true", "false", "yes", "no", "on", "off", "null"}, strings.ToLower(text))
		return text, err == nil && !isTyped && word().MatchString(value) && word().MatchString(text)
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			if items[i], isSimple = v.substituteWords(item); !isSimple {
				return nil, false
			}
		}
		return items, true
	case map[string]any:
		fields := make(map[string]any, len(value))
		for key, field := range value {
			if fields[key], isSimple = v.substituteWords(field); !isSimple || hasExpression(key) {
				return nil, false
			}
		}
		return fields, true
	}
	return value, true
}

// substitute fills in the YAML text of an object, so that "replicas: ${COUNT}" becomes a number. A variable that a
// Secret out of sight may set stays a placeholder, whatever its default.
func (v variables) substitute(text []byte, into *map[string]any) error {
	written, err := yaml.JSONToYAML(text)
	if err != nil {
		return errors.New("Flux cannot write it as YAML") //nolint:staticcheck // Flux is a name.
	}
	filled, err := envsubst.Eval(string(written), v.valueOf)
	if err != nil {
		return fmt.Errorf("substituting its variables fails: %s; write $${ for a ${ that is not Flux's", secret.Message(err.Error(), "bad substitution missing closing brace unable to parse variable name within function default"))
	}
	*into = nil
	if text, err = yaml.YAMLToJSON([]byte(filled)); err == nil {
		err = utiljson.Unmarshal(text, into)
	}
	if err != nil {
		return fmt.Errorf("it is no longer YAML once its variables are substituted (%s); Flux drops the quotes around a variable, so put them in its value", secret.Message(err.Error()))
	}
	return nil
}
