package manifest

import (
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
	"go.yaml.in/yaml/v3"
)

func (r *quickReader) beginsPlain() bool {
	switch r.source[r.at] {
	case '-':
		return !r.isBlankAt(r.at + 1)
	case '?', ':', ',', '[', ']', '{', '}', '#', '&', '*', '!', '|', '>', '\'', '"', '%', '@', '`', '\n':
		return false
	}
	return true
}

// plainLine reads up to the end of the line, a comment, or the colon that makes a key.
func (r *quickReader) plainLine() string {
	source, start, i := r.source, r.at, r.at
	for ; source[i] != '\n'; i++ {
		if c := source[i]; c == ':' && r.isBlankAt(i+1) || c == '#' && source[i-1] == ' ' {
			break
		}
	}
	r.at = i
	return strings.TrimRight(source[start:i], " ")
}

// plainInFlow gives up on a colon within the text, which versions of the parser read differently.
func (r *quickReader) plainInFlow() string {
	start := r.at
	end := start + strings.IndexAny(r.source[start:], ",[]{}:?#\n")
	if !r.beginsPlain() || r.source[start:end] == "-" {
		r.giveUp()
		return ""
	}
	r.at = end
	if r.source[end] == '#' {
		r.giveUp()
	}
	return strings.TrimRight(r.source[start:end], " ")
}

// resolved gives what a plain scalar means.
func (r *quickReader) resolved(text string) *ast.Term {
	if resolvePlain(text) == (verbatim{}) {
		return r.text(text)
	}
	term := r.scalar(&yaml.Node{Value: text})
	if r.failure != nil {
		r.failure = nil
		return r.giveUp()
	}
	return term
}

// plain reads a scalar without quotes, whose lines are folded.
func (r *quickReader) plain(parent int) *ast.Term {
	if !r.beginsPlain() {
		return r.giveUp()
	}
	text := r.plainLine()
	var folded strings.Builder
	for {
		end := r.at
		if !r.endsLine() {
			return r.giveUp()
		}
		if r.indent <= parent {
			break
		}
		between := r.source[end:r.at]
		if strings.Contains(between, "#") {
			return r.giveUp()
		}
		if folded.Len() == 0 {
			folded.WriteString(text)
		}
		folded.WriteString(fold(strings.Count(between, "\n")))
		folded.WriteString(r.plainLine())
		text = folded.String()
	}
	return r.resolved(text)
}

// fold gives what some line breaks in a row stand for.
func fold(breaks int) string {
	if breaks == 1 {
		return " "
	}
	return strings.Repeat("\n", breaks-1)
}

func (r *quickReader) quotedOnOneLine() (text string, isClosed bool) {
	r.at++
	return r.quotedLine(r.source[r.at-1])
}

// quotedLine reads up to the closing quote, or to the last word of the line. It stops at an escape that it does not know.
func (r *quickReader) quotedLine(quote byte) (text string, isClosed bool) {
	var unescaped strings.Builder
	for start := r.at; ; r.at++ {
		switch c := r.source[r.at]; {
		case c == '\n':
			return unescaped.String() + strings.TrimRight(r.source[start:r.at], " "), false
		case c == '\'' && quote == c && r.source[r.at+1] == c, c == '\\' && quote == '"':
			which := strings.IndexByte(`'"\ntr`, r.source[r.at+1])
			if which < 0 || which == 0 && quote == '"' {
				return "", false
			}
			unescaped.WriteString(r.source[start:r.at])
			unescaped.WriteByte("'\"\\\n\t\r"[which])
			r.at++
			start = r.at + 1
		case c == quote:
			r.at++
			return unescaped.String() + r.source[start:r.at-1], true
		}
	}
}

func (r *quickReader) quoted(parent int) *ast.Term {
	quote := r.source[r.at]
	text, isClosed := r.quotedOnOneLine()
	var folded strings.Builder
	for !isClosed {
		rest := strings.TrimLeft(r.source[r.at:], " \n")
		between := r.source[r.at : len(r.source)-len(rest)]
		if indent := len(between) - strings.LastIndexByte(between, '\n') - 1; r.source[r.at] != '\n' || rest == "" || indent <= parent {
			return r.giveUp()
		}
		folded.WriteString(text)
		folded.WriteString(fold(strings.Count(between, "\n")))
		r.at += len(between)
		text, isClosed = r.quotedLine(quote)
	}
	return r.text(folded.String() + text)
}

// blockScalar reads one that begins with "|" or ">".
func (r *quickReader) blockScalar(parent int) *ast.Term {
	header := strings.TrimRight(r.source[r.at:r.lineEnd()], " ")
	isFolded, chomping := header[0] == '>', header[1:]
	r.at = r.lineEnd() + 1
	first := strings.TrimLeft(r.source[r.at:], "\n")
	content := strings.TrimLeft(first, " ")
	indent := len(first) - len(content)
	if chomping != "" && chomping[0] >= '1' && chomping[0] <= '9' && parent+int(chomping[0]-'0') <= indent {
		indent, chomping = parent+int(chomping[0]-'0'), chomping[1:]
	}
	if chomping != "" && chomping != "-" && chomping != "+" || indent <= parent || content == "" || content[0] == '\n' {
		return r.giveUp()
	}

	var text strings.Builder
	// breaks counts those since the last line with text, which wasIndented says began with a space.
	breaks, wasIndented := 0, false
	for ; r.at < len(r.source); r.at = r.lineEnd() + 1 {
		line := r.source[r.at:r.lineEnd()]
		spaces := len(line) - len(strings.TrimLeft(line, " "))
		if spaces == len(line) && spaces <= indent {
			breaks++
			continue
		} else if spaces < indent {
			break
		}
		if isIndented := spaces > indent; isFolded && text.Len() > 0 && !wasIndented && !isIndented {
			text.WriteString(fold(breaks))
		} else {
			text.WriteString(strings.Repeat("\n", breaks))
		}
		text.WriteString(line[indent:])
		breaks, wasIndented = 1, spaces > indent
	}
	switch chomping {
	case "":
		text.WriteByte('\n')
	case "+":
		text.WriteString(strings.Repeat("\n", breaks))
	}
	r.toContent()
	return r.text(text.String())
}
