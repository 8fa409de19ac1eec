package manifest

import (
	"bytes"
	"regexp"
	"sort"
	"strings"
	"sync"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/secret"
)

// text is one chunk of a file, which the documents made from it share. Its tables are built when first asked for.
type text struct {
	file  string
	chunk Chunk
	// separator is the chunk's "---" line, if it has one. The parser reads body, and counts its lines from 1.
	separator, body []byte
	// bodyLine is the line of the file on which body begins.
	bodyLine int

	roots          []*yaml.Node
	isJSON, broken bool
	// isQuick says that roots is filled by nodesOnce.
	isQuick   bool
	nodesOnce sync.Once
	// firstLine is where the object of such a text begins. It is 0 for a Secret, of which no line is shown.
	firstLine int

	linesOnce sync.Once
	lines     []lineStart

	secretOnce sync.Once
	secret     secret.LineSet

	mutex        sync.Mutex
	keys         map[*yaml.Node]map[string]entry
	lineComments map[int][]string
	secretValues map[*Document]*secret.Values
}

// lineStart is a line as the parser counts them. YAML also breaks lines at characters where editors do not.
type lineStart struct{ offset, lineOfFile int }

func newText(file string, chunk Chunk) *text {
	t := &text{file: file, chunk: chunk, body: chunk.Text, bodyLine: chunk.Line}
	if bytes.HasPrefix(t.body, []byte("---")) {
		t.separator, t.body, _ = bytes.Cut(t.body, []byte("\n"))
		t.bodyLine++
	}
	// Files that were joined with "---" keep their marks.
	t.body = bytes.TrimPrefix(t.body, []byte("\ufeff"))
	return t
}

// Raw gives the decoded text that the document was read from, which for the item of a list is the whole list's.
// It is nil where there was none.
func (d *Document) Raw() []byte {
	if d.text == nil {
		return nil
	}
	return d.text.chunk.Text
}

// Source is what an editor needs of a document's text. Its nodes must not be changed.
type Source struct {
	// Text is the part of Raw that the parser read, and Offset its place in what Parse was given.
	Text   []byte
	Offset int
	JSON   bool
	// Roots are the values of Text, and Object is the document's own node at or below one of them.
	Roots  []*yaml.Node
	Object *yaml.Node
}

// Source gives the text and nodes of a document that was parsed and holds an object.
func (d *Document) Source() (Source, bool) {
	locator, ok := d.Locator.(*nodeLocator)
	if !ok {
		return Source{}, false
	}
	t := locator.text
	offset := int(t.chunk.Offset) + len(t.chunk.Text) - len(t.body)
	return Source{Text: t.body, Offset: offset, JSON: t.isJSON, Roots: t.nodes(), Object: locator.node()}, true
}

// HeadComments gives the comments before the content of Raw, such as Helm's "# Source: chart/templates/a.yaml".
func (d *Document) HeadComments() []string {
	if d.text == nil {
		return nil
	}
	comments := appendComment(nil, d.text.separator)
	for line := range bytes.Lines(d.text.body) {
		if !isBlank(line) {
			break
		}
		comments = appendComment(comments, line)
	}
	return comments
}

var manifestKey = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(^|[^\w./-])([aA]piVersion|kind)["']?[ \t]*:|(?m)^(apiVersion|kind)\b`)
})

// MentionsManifest reports whether a text, which need not parse, has the key apiVersion or kind outside comment lines.
func MentionsManifest(text []byte) bool {
	for line := range bytes.Lines(text) {
		if bytes.HasPrefix(line, []byte("apiVersion:")) {
			return true
		}
		mentions := bytes.Contains(line, []byte("piVersion")) || bytes.Contains(line, []byte("kind"))
		if mentions && !isBlank(line) && manifestKey().Match(line) {
			return true
		}
	}
	return false
}

func (t *text) lineStarts() []lineStart {
	t.linesOnce.Do(func() {
		t.lines = append(t.lines, lineStart{0, t.bodyLine})
		lineOfFile := t.bodyLine
		for i, c := range t.body {
			width := 0
			if c == '\n' {
				width = 1
				lineOfFile++
			} else if (c == '\r' || c == 0xc2 || c == 0xe2) && !t.isJSON {
				width = rareBreakWidth(t.body[i:])
			}
			if width > 0 && i+width < len(t.body) {
				t.lines = append(t.lines, lineStart{i + width, lineOfFile})
			}
		}
	})
	return t.lines
}

func rareBreakWidth(rest []byte) int {
	r, width := utf8.DecodeRune(rest)
	if r == '\r' && !bytes.HasPrefix(rest, []byte("\r\n")) || r == '\u0085' || r == '\u2028' || r == '\u2029' {
		return width
	}
	return 0
}

func (t *text) lineCount() int {
	return len(t.lineStarts())
}

// line gives a line without its end, by the parser's number.
func (t *text) line(number int) []byte {
	starts := t.lineStarts()
	if number < 1 || number > len(starts) {
		return nil
	}
	line := t.body[starts[number-1].offset:]
	if number < len(starts) {
		line = t.body[starts[number-1].offset:starts[number].offset]
	}
	return bytes.TrimRight(line, "\r\n")
}

// lineOfFile turns the parser's number into the one that an editor shows. Line 0 is the separator.
func (t *text) lineOfFile(number int) int {
	if number < 1 {
		return t.chunk.Line
	}
	starts := t.lineStarts()
	return starts[min(number, len(starts))-1].lineOfFile
}

// faultAt makes a fault of syntax at a byte of the body.
func (t *text) faultAt(offset int, detail string) *fault {
	starts := t.lineStarts()
	line := sort.Search(len(starts), func(i int) bool { return starts[i].offset > offset })
	return &fault{cause: Syntax, detail: detail, line: line, column: utf8.RuneCount(t.body[starts[line-1].offset:offset]) + 1}
}

// position gives a place without its comments.
func (t *text) position(line, column int) Position {
	at := Position{Line: t.lineOfFile(line), Column: max(column, 1)}
	if !t.secretLines().Has(line) {
		at.Text = clip(t.line(line))
	}
	return at
}

func clip(line []byte) string {
	const longest = 240
	// A URL that is cut before its "@" would keep its password.
	shown := secret.URLs(string(line[:min(len(line), 8*longest)]))
	if len(shown) <= longest {
		return shown
	}
	return strings.ToValidUTF8(shown[:longest], "") + "…"
}

// comments gives those directly above a line, and the one on it.
func (t *text) comments(line int) []string {
	if t.isJSON {
		return nil
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if comments, known := t.lineComments[line]; known {
		return comments
	}

	first := line
	for first > 1 && bytes.HasPrefix(bytes.TrimSpace(t.line(first-1)), []byte("#")) {
		first--
	}
	var comments []string
	if first <= 1 {
		comments = appendComment(comments, t.separator)
	}
	for number := first; number <= line; number++ {
		comments = appendComment(comments, t.line(number))
	}
	if t.lineComments == nil {
		t.lineComments = map[int][]string{}
	}
	t.lineComments[line] = comments
	return comments
}

func appendComment(comments []string, line []byte) []string {
	if comment := bytes.TrimSpace(line[commentStart(line):]); len(comment) > 0 {
		return append(comments, string(comment))
	}
	return comments
}

// commentStart gives the offset of a line's comment, or its length if it has none.
func commentStart(line []byte) int {
	var quote byte
	mayOpen := true // A quote inside a bare word, as in "it's", opens nothing.
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case quote == '"' && c == '\\':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '#' && (i == 0 || line[i-1] == ' ' || line[i-1] == '\t'):
			return i
		case (c == '"' || c == '\'') && mayOpen:
			quote = c
		case c != ' ' && c != '\t':
			mayOpen = strings.IndexByte(":-,[{?", c) >= 0
		}
	}
	return len(line)
}
