package render

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/fluxcd/pkg/envsubst"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
)

// MaskedAction matches what ParseWalked puts in the place of a {{ }} that kept a document from parsing.
const MaskedAction = `\$\(\.+\)`

var (
	reference = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\$\$?\{(\w+)((?:[^{}\n]|\$\{\w+\})*)\}`)
	})
	action = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\$?\{\{.*?\}\}|\$\{\w+\}|\{[A-Z][A-Z0-9_]+\}`)
	})
	// controlLine is a line of a template that stands for any amount of YAML, or decides which other lines count.
	controlLine = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^[ \t]*(\{\{|\{%|<%|%\{|\$\{\w+\}[ \t\r]*$).*`)
	})
)

// Substitute fills in ${VAR} as Flux does. A variable with neither a value nor a default stays as it is.
func Substitute(text []byte, values map[string]string) []byte {
	if !bytes.Contains(text, []byte("${")) {
		return text
	}
	return reference().ReplaceAllFunc(text, func(expression []byte) []byte {
		parts := reference().FindSubmatch(expression)
		_, known := values[string(parts[1])]
		hasDefault := slices.ContainsFunc([]string{":=", ":-", "="}, func(operator string) bool {
			return bytes.HasPrefix(parts[2], []byte(operator))
		})
		if isEscaped := expression[1] == '$'; isEscaped || !known && !hasDefault {
			return expression
		}
		filled, err := envsubst.Eval(string(expression), func(name string) (string, bool) {
			if value, known := values[name]; known || name == string(parts[1]) {
				return value, true
			}
			return "${" + name + "}", true
		})
		if err != nil {
			return expression
		}
		return []byte(filled)
	})
}

// ParseWalked parses the text of a file that may still hold placeholders. Variables take their defaults, and a
// document whose very structure depends on a template is listed as unchecked.
func ParseWalked(file string, firstLine int, text []byte) Output {
	var output Output
	hasVariables := bytes.Contains(text, []byte("${"))
	if !hasVariables {
		output.Documents = manifest.Parse(file, firstLine, text)
	}
	if hasVariables || !parsed(output.Documents) {
		output.Documents = nil
		for chunk := range manifest.Chunks(text, 1) {
			output.parseChunk(file, firstLine+chunk.Line-1, chunk.Text)
		}
	}
	for _, d := range output.Documents {
		d.Walked = true
	}
	return output
}

func (o *Output) parseChunk(file string, line int, text []byte) {
	filled := Substitute(text, nil)
	documents := manifest.Parse(file, line, filled)
	if !parsed(documents) && !bytes.Equal(filled, text) {
		documents = manifest.Parse(file, line, text)
	}
	if parsed(documents) {
		o.Documents = append(o.Documents, documents...)
		return
	}

	masked := manifest.Parse(file, line, mask(filled))
	switch {
	case isTemplate(text, parsed(masked)):
		if manifest.MentionsManifest(text) {
			o.Skip(file, line, "it is a template that is not rendered")
		}
	case parsed(masked) || bytes.Contains(text, []byte("{{")):
		// Any fault that is left is not the template's doing.
		o.Documents = append(o.Documents, masked...)
	default:
		o.Documents = append(o.Documents, documents...)
	}
}

// isTemplate reports whether lines of a template language keep a text from parsing, or from meaning what it seems to.
func isTemplate(text []byte, parsesMasked bool) bool {
	lines := controlLine().FindAll(text, -1)
	if slices.ContainsFunc(lines, func(line []byte) bool { return line[0] != ' ' && line[0] != '\t' }) {
		return true
	}
	if parsesMasked || len(lines) == 0 {
		return false
	}
	// The lines may be text in a block scalar, and the fault elsewhere.
	return parsed(manifest.Parse("", 1, mask(controlLine().ReplaceAll(text, nil))))
}

// mask turns {{ }}, ${VAR} and {VAR} into placeholders of the same length that YAML takes for plain text anywhere.
func mask(text []byte) []byte {
	return action().ReplaceAllFunc(text, func(found []byte) []byte {
		switch {
		case bytes.HasSuffix(found, []byte("}}")):
			return []byte("$(" + strings.Repeat(".", len(found)-3) + ")")
		case found[0] == '$':
			return slices.Concat([]byte("$("), found[2:len(found)-1], []byte(")"))
		}
		return slices.Concat([]byte("<"), found[1:len(found)-1], []byte(">"))
	})
}

func parsed(documents []*manifest.Document) bool {
	return !slices.ContainsFunc(documents, func(d *manifest.Document) bool {
		return d.Object == nil && d.Problems[0].Cause == manifest.Syntax
	})
}
