package manifest

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/secret"
)

// parseJSON reads a stream of JSON values. The YAML parser would refuse some of them, such as surrogate pairs.
func (t *text) parseJSON() ([]*yaml.Node, *fault) {
	var roots []*yaml.Node
	walker := jsonWalker{text: t.body, line: 1, column: 1}
	if json.Valid(t.body) {
		return append(roots, walker.value()), nil
	}
	for decoder := json.NewDecoder(bytes.NewReader(t.body)); ; {
		var value json.RawMessage
		switch err := decoder.Decode(&value); {
		case errors.Is(err, io.EOF):
			return roots, nil
		case err != nil:
			return roots, t.explainJSON(walker.offset)
		}
		// A bare number needs no space after it, so only the decoder knows where it ends.
		walker.text = t.body[:decoder.InputOffset()]
		roots = append(roots, walker.value())
	}
}

// explainJSON describes the fault of the value that begins at the offset.
func (t *text) explainJSON(offset int) *fault {
	rest := bytes.TrimRight(t.body[offset:], " \t\r\n")
	var syntax *json.SyntaxError
	if !errors.As(json.Unmarshal(rest, new(json.RawMessage)), &syntax) {
		return t.faultAt(offset, "invalid JSON")
	}
	message := syntax.Error()
	if _, context, found := strings.Cut(message, "' "); found && secret.LinesOfUnparsed(t.body) != nil {
		message = "invalid character " + context
	}
	failure := t.faultAt(offset+max(int(syntax.Offset)-1, 0), "invalid JSON: "+message)
	if strings.Contains(message, "exceeded max depth") {
		return tooDeep(failure.line, failure.column)
	}
	return failure
}

// looksLikeJSON tells JSON from flow YAML and from a template's "{{" by the quote of the first key.
func looksLikeJSON(content []byte) bool {
	return bytes.HasPrefix(bytes.TrimLeft(content, "{[ \t\r\n"), []byte(`"`))
}

// jsonLiteral tags a number, true, false or null. Unlike a bare word of YAML, it is never text.
const jsonLiteral = "json"

// jsonWalker gives JSON that is known to be valid the nodes and positions that YAML has.
type jsonWalker struct {
	text                 []byte
	offset, line, column int
}

func (w *jsonWalker) value() *yaml.Node {
	first := w.skipToToken()
	node := &yaml.Node{Kind: yaml.ScalarNode, Line: w.line, Column: w.column}
	switch first {
	case '{', '[':
		node.Kind, node.Style = yaml.MappingNode, yaml.FlowStyle
		if first == '[' {
			node.Kind = yaml.SequenceNode
		}
		w.take(1)
		for next := w.skipToToken(); next != '}' && next != ']'; next = w.skipToToken() {
			node.Content = append(node.Content, w.value())
		}
		w.take(1)
	case '"':
		node.Style, node.Value = yaml.DoubleQuotedStyle, w.quoted()
	default:
		length := bytes.IndexAny(w.text[w.offset:], " \t\r\n,[]{}\"")
		if length < 0 {
			length = len(w.text) - w.offset
		}
		node.Tag, node.Value = jsonLiteral, string(w.take(length))
	}
	return node
}

func (w *jsonWalker) quoted() string {
	end, escaped := w.offset+1, false
	for ; w.text[end] != '"'; end++ {
		if w.text[end] == '\\' {
			end, escaped = end+1, true
		}
	}
	token := w.take(end + 1 - w.offset)
	if !escaped && utf8.Valid(token) {
		return string(token[1 : len(token)-1])
	}
	var value string
	_ = json.Unmarshal(token, &value) // The whole text is valid.
	return value
}

// skipToToken passes space and punctuation, and gives the byte that follows.
func (w *jsonWalker) skipToToken() byte {
	for ; ; w.offset++ {
		switch c := w.text[w.offset]; c {
		case '\n':
			w.line, w.column = w.line+1, 1
		case ' ', '\t', '\r', ',', ':':
			w.column++
		default:
			return c
		}
	}
}

func (w *jsonWalker) take(length int) []byte {
	token := w.text[w.offset : w.offset+length]
	w.offset += length
	w.column += utf8.RuneCount(token)
	return token
}
