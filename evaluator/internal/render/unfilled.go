package render

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
)

const encrypted = "a value is encrypted by SOPS"

// Unfilled says whether the refusal of the field at the path is only due to text that a tool will replace before the
// object is applied, and gives the reason why the object is then unchecked. The reason holds none of the user's text.
func Unfilled(d *manifest.Document, path manifest.Path) (reason string, ok bool) {
	if reason, ok := UnfilledKey(d, path); ok || d.Object == nil || len(path) == 0 {
		return reason, ok
	}
	for length := len(path); length > 0; length-- {
		value := d.Get(path[:length])
		switch {
		case value == nil:
		case length == len(path) && isUnfilledSecret(d, path, value.Value):
			return "a placeholder of the form VAR_NAME is not filled in", true
		case length == len(path):
			return unfilledValue(d, path, value.Value)
		default:
			// The field is missing, which is no fault where a placeholder stands for its parent.
			return unfilledText(d, path, value.Value)
		}
	}
	return "", false
}

// UnfilledKey is Unfilled for a field that the server drops: whatever its value, only its key can be the cause.
func UnfilledKey(d *manifest.Document, path manifest.Path) (reason string, ok bool) {
	if len(path) == 0 || d.Object == nil {
		return "", false
	}
	if path[0].Value.Compare(ast.String("sops")) == 0 && manifest.ValueAt(d.Object, "sops", "mac") != nil {
		return encrypted, true
	}
	return unfilledText(d, path, path[len(path)-1].Value)
}

// unfilledValue also looks into a flat map or list, such as a selector, which some checks refuse as a whole.
func unfilledValue(d *manifest.Document, path manifest.Path, value ast.Value) (string, bool) {
	parts := []ast.Value{value}
	switch value := value.(type) {
	case *ast.Array:
		value.Foreach(func(item *ast.Term) { parts = append(parts, item.Value) })
	case ast.Object:
		value.Foreach(func(key, child *ast.Term) {
			parts = append(parts, key.Value, child.Value)
			// YAML reads an unquoted {VAR} as a map with a key alone.
			if name, _ := key.Value.(ast.String); value.Len() == 1 && child.Equal(ast.InternedNullTerm) {
				parts = append(parts, "{"+name+"}")
			}
		})
	}
	if slices.ContainsFunc(parts[1:], func(part ast.Value) bool { return !ast.IsScalar(part) }) {
		return "", false
	}
	for _, part := range parts {
		if reason, ok := unfilledText(d, path, part); ok {
			return reason, true
		}
	}
	return "", false
}

func unfilledText(d *manifest.Document, path manifest.Path, value ast.Value) (string, bool) {
	quoted, _ := value.(ast.String)
	text := strings.TrimSpace(string(quoted))
	if strings.HasPrefix(text, "ENC[AES256_GCM,") {
		return encrypted, true
	}
	// A schema's patterns and rules, and an embedded script, use the same signs for ends of their own.
	if !d.Walked || strings.Contains(text, "\n") || slices.ContainsFunc(path, isSchemaKey) {
		return "", false
	}
	for _, p := range placeholders() {
		if p.pattern.MatchString(strings.ReplaceAll(text, "<nil>", "")) {
			return "a placeholder of the form " + p.form + " is not filled in", true
		}
	}
	return "", false
}

// isUnfilledSecret heeds a bare word only in a Secret's data. Elsewhere DB_HOST is more often a mistaken name.
func isUnfilledSecret(d *manifest.Document, path manifest.Path, value ast.Value) bool {
	text, _ := value.(ast.String)
	return d.Walked && d.Text("kind") == "Secret" && path[0].Equal(ast.InternedTerm("data")) && variableName().MatchString(string(text))
}

var variableName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Z]+(_[A-Z][A-Z0-9]*)+$`) })

func isSchemaKey(step *ast.Term) bool {
	return step.Value.Compare(ast.String("openAPIV3Schema")) == 0
}

type placeholder struct {
	form    string
	pattern *regexp.Regexp
}

var placeholders = sync.OnceValue(func() []placeholder {
	return []placeholder{
		{"{{ }}", regexp.MustCompile(`\{\{.*\}\}|` + MaskedAction)},
		{"${VAR}", regexp.MustCompile(`\$\{[^}]+\}|\$[A-Z][A-Z0-9_]+|\{[A-Z][A-Z0-9_]+\}`)},
		{"$(VAR)", regexp.MustCompile(`\$\([^)]+\)`)},
		{"<name>", regexp.MustCompile(`(^|[^?P]|[^?]P)<[A-Za-z][\w .:/|-]*>`)},
		{"__VAR__", regexp.MustCompile(`__[A-Z][A-Z0-9_]+__`)},
		{"@VAR@", regexp.MustCompile(`@[A-Z][A-Z0-9_]+@`)},
		{"%VAR%", regexp.MustCompile(`%[A-Z][A-Z0-9_]{2,}%`)},
		{"REPLACE_ME", regexp.MustCompile(`(^|[^A-Za-z])(PLACEHOLDER|(REPLACE|CHANGE)[_-]?(ME|WITH|THIS)|YOUR[_-][A-Z]+)($|[^A-Za-z])`)},
	}
})
