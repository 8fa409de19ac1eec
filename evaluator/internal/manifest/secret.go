package manifest

import (
	"bytes"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// holdsSecret reports whether any line of the text could show a Secret's value. One Secret silences a whole list:
// in flow style its items share lines, and aliases can bring a value from anywhere.
func (t *text) holdsSecret() bool {
	t.secretOnce.Do(func() {
		t.secret = t.broken && mentionsSecret(t.body) ||
			slices.ContainsFunc(t.roots, func(root *yaml.Node) bool { return hasSecret(root, true) })
	})
	return t.secret
}

// mentionsSecret judges text that does not parse. A stray "---" can part the data from its kind.
func mentionsSecret(text []byte) bool {
	has := func(word string) bool { return bytes.Contains(text, []byte(word)) }
	return has("Secret") || has("kind: secret") || has("stringData") || has("data:") && !has("kind")
}

// hasSecret looks at every depth, since lists, templates and custom resources wrap Secrets.
func hasSecret(node *yaml.Node, isRoot bool) bool {
	return node.Kind == yaml.MappingNode && isSecret(node, isRoot) ||
		slices.ContainsFunc(node.Content, func(child *yaml.Node) bool { return hasSecret(child, false) })
}

// isSecret tells a Secret from a reference to one, and errs towards silence where the kind is missing or misspelt.
func isSecret(mapping *yaml.Node, isRoot bool) bool {
	var hasKind, namesSecret, hasData, isObject bool
	for i := 0; i < len(mapping.Content); i += 2 {
		switch dealias(mapping.Content[i]).Value {
		case "kind":
			hasKind = true
			kind := strings.ToLower(dealias(mapping.Content[i+1]).Value)
			namesSecret = namesSecret || kind == "secret" || kind == "secrets" || kind == "secretlist"
		case "stringData":
			hasData = true
			namesSecret = namesSecret || isRoot
		case "data":
			hasData = true
		case "metadata", "items", "<<":
			isObject = true
		}
	}
	return namesSecret && (isRoot || hasData || isObject) || isRoot && hasData && !hasKind
}
