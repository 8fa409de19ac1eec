package manifest

import (
	"bytes"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	yamlv2 "go.yaml.in/yaml/v2"
)

// explain turns an error of the YAML parser into a cause and a line that a person can act on.
func (t *text) explain(err error) *fault {
	t.broken = true
	line, message := splitError(err)
	failure := &fault{cause: Syntax, detail: message}

	switch {
	case strings.HasPrefix(message, "exceeded max depth"):
		return tooDeep(max(line, 1), 0)
	case strings.HasPrefix(message, "unknown anchor"):
		return t.unknownAnchor(message)
	case strings.Contains(message, "control characters"), strings.Contains(message, "UTF-"),
		strings.Contains(message, "invalid Unicode character") && line == 0:
		return t.forbiddenCharacter()
	case bytes.HasPrefix(bytes.TrimSpace(t.body), []byte("%")):
		failure.detail, failure.line = "kubectl takes no %YAML or %TAG directive", 1
		return failure
	case strings.Contains(message, "<document start>"):
		failure.detail = "text follows the end of the document; is this line indented less than the first?"
		line++
	case message == "found unexpected end of stream":
		failure.detail = "a quote is never closed"
		if line > t.lineCount() {
			line = 1 // The parser names the end of the text for what began on its first line.
		}
	case message == "could not find expected ':'":
		// The line on which the key began is the one to mend.
	default:
		line = t.offendingLine(message, line)
	}

	failure.line = min(max(line, 1), t.lineCount())
	t.nameCharacter(failure)
	return failure
}

// nameCharacter rewords a fault whose cause is a character that the parser does not name, or that nobody can see.
func (t *text) nameCharacter(failure *fault) {
	line := t.line(failure.line)
	switch column := tabInIndentation(line); {
	case column > 0:
		failure.detail, failure.column = "a tab is used for indentation, where YAML allows only spaces", column
		return
	case bytes.HasPrefix(line, []byte("```")):
		failure.detail = "a Markdown fence is no YAML"
		return
	case strings.Contains(failure.detail, "cannot start any token"):
		failure.detail = "a value starts with @, ` or %, and so must be quoted"
		return
	}
	// The parser takes such a line for text, and may stumble only on the next.
	for _, number := range []int{failure.line, failure.line - 1} {
		if found := noBreakSpace().FindSubmatch(t.line(number)); found != nil {
			failure.detail = "a no-break space (U+00A0) stands where YAML needs a plain space"
			failure.line, failure.column = number, utf8.RuneCount(found[1])+1
			return
		}
	}
}

// noBreakSpace finds one in a line's indentation or after its key, as text copied from a web page has.
var noBreakSpace = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^([ -]*(?:[\w./-]+:)?)\x{a0}`) })

// offendingLine asks kubectl's parser, which names the line of the fault where ours names that of the enclosing block.
func (t *text) offendingLine(message string, blockLine int) int {
	err := yamlv2.Unmarshal(t.body, &struct{}{})
	if err == nil {
		return blockLine
	}
	line, same := splitError(err)
	if same != message {
		return blockLine
	}
	// The library counts from 0 in faults of grammar, and from 1 in faults of a single token.
	for _, expected := range []string{"key", "node content", "'-'", "','"} {
		if strings.HasPrefix(message, "did not find expected "+expected) {
			return line + 1
		}
	}
	return line
}

// splitError takes "yaml: line 3: message" apart. The line is 0 where none is named.
func splitError(err error) (line int, message string) {
	message = strings.TrimPrefix(err.Error(), "yaml: ")
	if rest, found := strings.CutPrefix(message, "line "); found {
		var number string
		number, message, _ = strings.Cut(rest, ": ")
		line, _ = strconv.Atoi(number)
	}
	return line, message
}

func tabInIndentation(line []byte) (column int) {
	indentation := line[:len(line)-len(bytes.TrimLeft(line, " \t-"))]
	return bytes.IndexByte(indentation, '\t') + 1
}

// unknownAnchor never repeats the name: an unquoted password that begins with a star ends up here.
func (t *text) unknownAnchor(message string) *fault {
	name := strings.TrimSuffix(strings.TrimPrefix(message, "unknown anchor '"), "' referenced")
	failure := &fault{
		cause: Syntax, line: 1,
		detail: `an alias names no anchor of this document; quote the value if its "*" is meant as text`,
	}
	for number := 1; number <= t.lineCount(); number++ {
		line := t.line(number)
		if at := bytes.Index(line[:commentStart(line)], []byte("*"+name)); at >= 0 {
			failure.line, failure.column = number, utf8.RuneCount(line[:at])+1
			break
		}
	}
	return failure
}

// forbiddenCharacter finds the character that the parser refused without saying where.
func (t *text) forbiddenCharacter() *fault {
	for offset := 0; offset < len(t.body); {
		r, size := utf8.DecodeRune(t.body[offset:])
		switch {
		case r == utf8.RuneError && size == 1:
			return t.faultAt(offset, "the text is not valid UTF-8")
		case r == 0:
			return t.faultAt(offset, "the text holds a NUL byte: it is binary, or UTF-16 without a byte-order mark")
		case r < ' ' && r != '\t' && r != '\n' && r != '\r', r >= 0x7f && r < 0xa0 && r != 0x85, r == 0xfffe, r == 0xffff:
			return t.faultAt(offset, fmt.Sprintf("YAML does not allow the control character %U", r))
		}
		offset += size
	}
	return t.faultAt(0, "the text is not valid UTF-8")
}

func tooDeep(line, column int) *fault {
	return &fault{cause: TooLarge, detail: fmt.Sprintf("values are nested more than %d deep", MaxDepth), line: line, column: column}
}
