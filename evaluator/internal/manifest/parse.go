package manifest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Parse gives the documents of decoded text that begins at firstLine of its file. Lists, JSON arrays and OpenShift
// Templates give their items, and empty documents give nothing. The documents keep the text, so it must not change.
func Parse(file string, firstLine int, text []byte) []*Document {
	var documents []*Document
	for chunk := range Chunks(text, firstLine) {
		documents = append(documents, parseChunk(file, chunk)...)
	}
	return documents
}

// fault is what keeps a text from being read.
type fault struct {
	cause, detail string
	// line and column count as those of a yaml.Node do. They are 0 where unknown.
	line, column int
}

func parseChunk(file string, chunk Chunk) []*Document {
	t := newText(file, chunk)
	if document := t.quickDocument(); document != nil {
		return []*Document{document}
	}
	roots, failure := t.parse()
	t.roots, t.broken = roots, failure != nil

	var documents []*Document
	for _, root := range roots {
		documents = t.appendDocuments(documents, root)
	}
	if failure != nil {
		documents = append(documents, t.unreadable(failure))
	}
	return documents
}

// quickDocument gives the one plain object that most texts are, or nil. Its nodes are parsed only if a position is needed.
func (t *text) quickDocument() *Document {
	if t.separator != nil && !isBlank(t.separator[3:]) {
		return nil
	}
	object, line := readQuickly(t.body)
	if object == nil {
		return nil
	}
	d := &Document{File: t.file, Line: t.bodyLine + line - 1, Object: object, Locator: &nodeLocator{text: t}, text: t}
	kind := d.Text("kind")
	if strings.HasSuffix(kind, "List") || kind == "Template" {
		return nil
	}
	if t.isQuick = true; kind != "Secret" {
		t.firstLine = line
	}
	return d
}

// nodes gives the parsed values.
func (t *text) nodes() []*yaml.Node {
	if t.isQuick {
		t.nodesOnce.Do(func() { t.roots, _ = t.parseYAML() }) // It takes all that the quick reader takes.
	}
	return t.roots
}

// parse gives the values of the text, up to the first fault. Only a stream of JSON has several.
func (t *text) parse() ([]*yaml.Node, *fault) {
	if t.separator != nil && !isBlank(t.separator[3:]) {
		return nil, &fault{cause: Syntax, detail: `only a comment may follow "---" on its line`}
	}
	if failure := checkSize(t.body); failure != nil {
		// The head tells what the text is. Letting go of the rest bounds the memory of a file with many such.
		t.chunk.Text = bytes.Clone(t.chunk.Text[:headSize])
		t.separator, t.body = nil, nil
		return nil, failure
	}

	if isEmpty(t.body) {
		return nil, nil
	}

	content := bytes.TrimSpace(t.body)
	if len(content) == 0 || content[0] != '{' && content[0] != '[' {
		return t.parseYAML()
	}
	roots, notJSON := t.parseJSON()
	if notJSON == nil || len(roots) > 1 {
		t.isJSON = true
		return roots, notJSON
	}
	// Like kubectl, try flow YAML, which takes comments, bare words and trailing commas.
	flow, notYAML := t.parseYAML()
	if notYAML == nil || !looksLikeJSON(content) {
		return flow, notYAML
	}
	t.isJSON = true
	return roots, notJSON
}

func (t *text) parseYAML() ([]*yaml.Node, *fault) {
	body := t.body
	if !bytes.HasSuffix(body, []byte("\n")) {
		// kubectl ends every line, which shows in a block scalar at the end of a file.
		body = append(body[:len(body):len(body)], '\n')
	}
	var roots []*yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(body)); ; {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return roots, nil
		case err != nil:
			return nil, t.explain(err)
		}
		roots = append(roots, document.Content...)
	}
}

// headSize is how much of an oversized text is looked at.
const headSize = 4096

// checkSize refuses a text before the parser spends memory on it.
func checkSize(body []byte) *fault {
	switch {
	case len(body) <= MaxObjectSize:
		return nil
	case len(body) > MaxListSize:
		return &fault{cause: TooLarge, detail: fmt.Sprintf("the document is larger than %d MiB", MaxListSize>>20), line: 1}
	case !looksLikeList(body):
		return &fault{cause: TooLarge, detail: fmt.Sprintf("the object is larger than %d MiB", MaxObjectSize>>20), line: 1}
	case bytes.Count(body, []byte("\n"))+bytes.Count(body, []byte(",")) > MaxListEntries:
		return &fault{cause: TooLarge, detail: fmt.Sprintf("the list has more than %d lines and commas", MaxListEntries), line: 1}
	}
	return nil
}

func looksLikeList(body []byte) bool {
	head := bytes.TrimSpace(body[:headSize])
	return bytes.HasPrefix(head, []byte("[")) || bytes.HasPrefix(head, []byte("items:")) ||
		bytes.Contains(head, []byte("\nitems:")) || bytes.Contains(head, []byte(`"items"`))
}

// unreadable makes the document that stands for a text which could not be read.
func (t *text) unreadable(failure *fault) *Document {
	at := t.position(failure.line, failure.column)
	at.Comments = t.comments(failure.line)
	return &Document{
		File: t.file, Line: at.Line, Locator: fixedLocator(at), text: t,
		Problems: []Problem{{Cause: failure.cause, Detail: failure.detail, At: at}},
	}
}
