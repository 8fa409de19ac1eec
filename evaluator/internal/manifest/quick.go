package manifest

import (
	"strings"
	"unicode/utf8"

	"github.com/open-policy-agent/opa/v1/ast"
)

// quickReader reads the YAML that most manifests are written in straight to values, with no nodes and no positions.
// It gives up on all that is rare or wrong: anchors, tags, tabs, repeated keys, flow over several lines, every mistake.
// The full parser then reads the text, and a fuzz test holds the two equal.
type quickReader struct {
	*converter
	// source ends in a line break.
	source string
	// at is the next byte, lineStart the first of its line, and indent the column of that line's content, or -1 at the end.
	at, lineStart, indent int
	depth                 int
	items                 []*ast.Term
	gaveUp                bool
}

const (
	quickDepth = 100
	// longestKey is below the 1,024 characters within which YAML looks for the colon.
	longestKey = 1000
)

// readQuickly gives the map that a text is and the line on which it begins, or nil.
func readQuickly(body []byte) (object ast.Object, line int) {
	if len(body) == 0 || len(body) > MaxObjectSize || !isOrdinary(body) {
		return nil, 0
	}
	c := converters.Get().(*converter)
	defer converters.Put(c)
	r := quickReader{converter: c, source: string(body)}
	if body[len(body)-1] != '\n' {
		r.source += "\n"
	}
	if r.toContent(); r.indent < 0 || r.source[r.at] == '{' || r.source[r.at] == '[' {
		return nil, 0
	}
	line = 1 + strings.Count(r.source[:r.at], "\n")
	if root := r.blockMapping(r.indent); !r.gaveUp && r.indent < 0 {
		object, _ = root.Value.(ast.Object)
	}
	return object, line
}

// isOrdinary reports whether a text has only spaces, line feeds and characters that YAML takes for nothing special.
func isOrdinary(body []byte) bool {
	for i := 0; i < len(body); i++ {
		if c := body[i]; c-' ' < 0x7f-' ' || c == '\n' {
			continue
		}
		r, width := utf8.DecodeRune(body[i:])
		if r < 0xa0 || r == '\u2028' || r == '\u2029' || r == '\ufeff' || r >= 0xfffd && r <= 0xffff {
			return false
		}
		i += width - 1
	}
	return true
}

// giveUp puts the reader at the last line break, where every loop ends.
func (r *quickReader) giveUp() *ast.Term {
	r.gaveUp, r.indent, r.at = true, -1, len(r.source)-1
	return ast.InternedNullTerm
}

func (r *quickReader) skipSpaces() {
	for r.source[r.at] == ' ' {
		r.at++
	}
}

func (r *quickReader) lineEnd() int {
	return r.at + strings.IndexByte(r.source[r.at:], '\n')
}

// toContent goes from the start of a line to the next content.
func (r *quickReader) toContent() {
	for r.indent = -1; r.at < len(r.source) && !r.gaveUp; r.at = r.lineEnd() + 1 {
		r.lineStart = r.at
		if r.skipSpaces(); r.source[r.at] == '\n' || r.source[r.at] == '#' {
			continue
		}
		if r.indent = r.at - r.lineStart; r.indent == 0 && (strings.HasPrefix(r.source[r.at:], "...") || strings.HasPrefix(r.source[r.at:], "---")) {
			r.giveUp()
		}
		return
	}
	r.at = len(r.source) - 1
}

// endsLine goes to the next content if only a comment is left on this line.
func (r *quickReader) endsLine() bool {
	if r.skipSpaces(); r.source[r.at] != '\n' && (r.source[r.at] != '#' || r.source[r.at-1] != ' ') {
		return false
	}
	r.at = r.lineEnd() + 1
	r.toContent()
	return true
}

func (r *quickReader) isBlankAt(i int) bool { return r.source[i] == ' ' || r.source[i] == '\n' }

func (r *quickReader) atDash() bool { return r.source[r.at] == '-' && r.isBlankAt(r.at+1) }

// block reads a value that begins a line or follows a dash, within a parent at some indent.
func (r *quickReader) block(parent int) *ast.Term {
	if r.depth++; r.depth > quickDepth {
		return r.giveUp()
	}
	defer func() { r.depth-- }()
	start, column := r.at, r.at-r.lineStart
	if r.atDash() {
		return r.blockSequence(column)
	}
	_, isKey := r.key()
	if r.at = start; isKey {
		return r.blockMapping(column)
	}
	return r.inline(parent)
}

func (r *quickReader) blockMapping(column int) *ast.Term {
	base := len(r.pairs)
	for {
		name, isKey := r.key()
		if !isKey {
			r.giveUp()
			break
		}
		value := ast.InternedNullTerm
		switch {
		case !r.endsLine():
			value = r.inline(column)
		case r.indent > column || r.indent == column && r.atDash():
			value = r.block(column)
		}
		if r.pairs = append(r.pairs, ast.Item(r.text(name), value)); r.indent > column {
			r.giveUp()
		}
		if r.indent < column {
			break
		}
	}
	return r.object(base)
}

// object takes the pairs from base on off the stack.
func (r *quickReader) object(base int) *ast.Term {
	pairs := r.pairs[base:]
	if !r.gaveUp && mayRepeat(pairs) && len(lastOfEachKey(pairs)) < len(pairs) {
		r.giveUp()
	}
	object := ast.NewObject(pairs...)
	clear(pairs)
	r.pairs = r.pairs[:base]
	return ast.NewTerm(object)
}

func (r *quickReader) blockSequence(column int) *ast.Term {
	base := len(r.items)
	for r.indent = column; r.indent == column && r.atDash(); {
		item := ast.InternedNullTerm
		if r.at++; !r.endsLine() || r.indent > column {
			item = r.block(column)
		}
		if r.items = append(r.items, item); r.indent > column {
			r.giveUp()
		}
	}
	return r.array(base)
}

func (r *quickReader) array(base int) *ast.Term {
	items := append(make([]*ast.Term, 0, len(r.items)-base), r.items[base:]...)
	r.items = r.items[:base]
	return ast.ArrayTerm(items...)
}

// key reads a key that is a string, and its colon.
func (r *quickReader) key() (name string, isKey bool) {
	start := r.at
	if c := r.source[r.at]; c == '"' || c == '\'' {
		name, isKey = r.quotedOnOneLine()
	} else if r.beginsPlain() {
		name = r.plainLine()
		isKey = isTextKey(name)
	}
	if !isKey || r.source[r.at] != ':' || !r.isBlankAt(r.at+1) || r.at-start > longestKey {
		return "", false
	}
	r.at++
	return name, true
}

func isTextKey(plain string) bool {
	return plain != "<<" && resolvePlain(plain) == verbatim{}
}

// inline reads a value that is no block collection, and goes to the content after it.
func (r *quickReader) inline(parent int) (value *ast.Term) {
	switch r.source[r.at] {
	case '|', '>':
		return r.blockScalar(parent)
	case '"', '\'':
		value = r.quoted(parent)
	case '[', '{':
		value = r.flow()
	default:
		return r.plain(parent)
	}
	if !r.endsLine() {
		return r.giveUp()
	}
	return value
}

// flow reads a value within brackets or braces that close on this line.
func (r *quickReader) flow() *ast.Term {
	switch c := r.source[r.at]; c {
	case '"', '\'':
		if text, isClosed := r.quotedOnOneLine(); isClosed {
			return r.text(text)
		}
		return r.giveUp()
	case '[', '{':
		return r.flowCollection(c == '{', c+2) // In ASCII each closes two places on.
	}
	return r.resolved(r.plainInFlow())
}

func (r *quickReader) flowCollection(isMap bool, closing byte) *ast.Term {
	if r.depth++; r.depth > quickDepth {
		return r.giveUp()
	}
	defer func() { r.depth-- }()
	pairs, items := len(r.pairs), len(r.items)
	r.at++
	for r.skipSpaces(); r.source[r.at] != closing && !r.gaveUp; r.skipSpaces() {
		if isMap {
			key := r.flowKey()
			value := r.flow()
			r.pairs = append(r.pairs, ast.Item(key, value))
		} else {
			item := r.flow()
			r.items = append(r.items, item)
		}
		if r.skipSpaces(); r.source[r.at] == ',' {
			r.at++
		} else if r.source[r.at] != closing {
			r.giveUp()
		}
	}
	if !r.gaveUp {
		r.at++
	}
	if isMap {
		return r.object(pairs)
	}
	return r.array(items)
}

func (r *quickReader) flowKey() *ast.Term {
	var name string
	start, isKey := r.at, false
	if c := r.source[r.at]; c == '"' || c == '\'' {
		name, isKey = r.quotedOnOneLine()
	} else {
		name = r.plainInFlow()
		isKey = isTextKey(name)
	}
	if !isKey || !strings.HasPrefix(r.source[r.at:], ": ") || r.at-start > longestKey {
		return r.giveUp()
	}
	r.at++
	r.skipSpaces()
	return r.text(name)
}
