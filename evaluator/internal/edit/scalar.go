package edit

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
)

var bareWords = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\w([\w./ -]*\w)?$`)
})

// spell writes a value, without quotes where YAML reads it back the same.
func spell(value any, asJSON bool) string {
	if text, isText := value.(string); isText && !asJSON && bareWords().MatchString(text) &&
		manifest.Meaning(&yaml.Node{Kind: yaml.ScalarNode, Value: text}) == text {
		return text
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // Every scalar has a JSON form.
	return strings.TrimSuffix(text.String(), "\n")
}

// restyle writes a string in the style of the text that it replaces.
func restyle(old, text string) string {
	switch quote := quoteOf(old); {
	case strings.HasPrefix(old, "|"):
		return refill(old, text)
	case quote == "'" && !strings.Contains(text, "\n"):
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	case old == "":
		return ""
	default:
		return spell(text, quote != "")
	}
}

// refill gives a literal block other lines, under the same header and at the same indentation.
func refill(old, text string) string {
	header, body, _ := strings.Cut(old, "\n")
	lineEnd := "\n"
	if strings.HasSuffix(header, "\r") {
		header, lineEnd = header[:len(header)-1], "\r\n"
	}
	margin := marginOf(strings.TrimLeft(body, "\r\n"))
	lines := []string{header}
	for line := range strings.SplitSeq(strings.TrimSuffix(text, "\n"), "\n") {
		if line != "" {
			line = margin + line
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, lineEnd)
}

func quoteOf(text string) string {
	if strings.HasPrefix(text, `"`) || strings.HasPrefix(text, "'") {
		return text[:1]
	}
	return ""
}

func isBlockScalar(text string) bool {
	return strings.HasPrefix(text, "|") || strings.HasPrefix(text, ">")
}

func marginOf(line string) string {
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}
