// Package inert keeps a user's text from acting on whatever displays it: a terminal, a CI log or a Markdown page.
package inert

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Line gives the text as one line in which everything shows and nothing acts. Control characters, line breaks,
// characters that hide or reorder text, and the commands that CI runners read from a log become escapes such as \x1b.
func Line(text string) string {
	return escape(text, "")
}

// Lines is Line for text whose line feeds and tabs are part of its layout, such as a diff.
func Lines(text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString(escape(line, "\n\t"))
	}
	return out.String()
}

// Patch is Lines for a diff that a program may apply. It keeps what files are saved with and no log acts on:
// CRLF, a byte-order mark, and the letters of Latin-1.
func Patch(diff string) string {
	var out strings.Builder
	for line := range strings.Lines(diff) {
		var plain strings.Builder
		for i, r := range strings.TrimSuffix(line, "\r\n") {
			switch {
			case r == utf8.RuneError && line[i] >= 0xa0:
				plain.WriteByte('?')
			case r != '\ufeff':
				plain.WriteString(line[i : i+runeSize(line[i:])])
			}
		}
		if Lines(plain.String()) != plain.String() {
			line = Lines(line)
		}
		out.WriteString(line)
	}
	return out.String()
}

func runeSize(text string) int {
	_, size := utf8.DecodeRuneInString(text)
	return size
}

// JSON respells encoded JSON so that it is safe to print. It decodes to the same value.
// Package encoding/json leaves most invisible characters, and log commands, as they are.
func JSON(encoded []byte) []byte {
	var out []byte
	copied := 0
	for i, b := range encoded {
		if b < unicode.MaxASCII && b != '#' {
			continue
		}
		r, size := utf8.DecodeRune(encoded[i:])
		if r <= 0xffff && acts(r) || r == '#' && isLogCommand(string(encoded[i:min(len(encoded), i+longestLogCommand)])) {
			out, copied = fmt.Appendf(append(out, encoded[copied:i]...), `\u%04x`, r), i+size
		}
	}
	if out == nil {
		return encoded
	}
	return append(out, encoded[copied:]...)
}

// Markdown gives the text as it must be written inside a line or a table cell to be shown as it is.
func Markdown(text string) string {
	text = Line(text)
	var out strings.Builder
	for i, r := range text {
		rest := text[i+utf8.RuneLen(r):]
		joined := rest != "" && rest[0] != ' '
		switch {
		case r == '<':
			out.WriteString("&lt;")
		case r == '>':
			out.WriteString("&gt;")
		case r == '&':
			out.WriteString("&amp;")
		case (r == '@' || r == '#') && joined:
			// Forges find mentions and issue numbers after rendering, so only a character in between stops them.
			out.WriteString(string(r) + "&#8288;")
		case strings.ContainsRune("\\`*_[]|~$#", r),
			r == ':' && joined && !unicode.IsDigit(rune(rest[0])), // a link or an emoji, but not file:line
			r == '.' && strings.EqualFold(text[max(0, i-3):i], "www"):
			out.WriteString(`\` + string(r))
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

func escape(line, keep string) string {
	indent := len(line) - len(strings.TrimLeftFunc(line, unicode.IsSpace))
	suspect := func(r rune) bool { return r < ' ' || r >= unicode.MaxASCII || r == '#' }
	if !strings.ContainsFunc(line, suspect) && !strings.HasPrefix(line[indent:], "::") {
		return line
	}

	var out strings.Builder
	for i := 0; i < len(line); {
		r, size := utf8.DecodeRuneInString(line[i:])
		switch {
		case r == utf8.RuneError && size == 1,
			r == '#' && isLogCommand(line[i:]),
			i == indent && strings.HasPrefix(line[i:], "::"): // starts a GitHub workflow command
			fmt.Fprintf(&out, `\x%02x`, line[i])
		case acts(r) && !strings.ContainsRune(keep, r):
			out.WriteString(strings.Trim(fmt.Sprintf("%+q", r), "'"))
		default:
			out.WriteRune(r)
		}
		i += size
	}
	return out.String()
}

// acts reports whether the character does something other than show. XML also forbids the last two.
func acts(r rune) bool {
	if r < unicode.MaxASCII {
		return r < ' '
	}
	return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp) || r == 0xfffe || r == 0xffff
}

const longestLogCommand = len("##teamcity[")

// isLogCommand reports whether the text starts as ##[error], ##vso[...] and ##teamcity[...] do.
// GitHub, Azure and TeamCity obey these anywhere in a line.
func isLogCommand(text string) bool {
	rest, found := strings.CutPrefix(text[:min(len(text), longestLogCommand)], "##")
	return found && strings.HasPrefix(strings.TrimLeftFunc(rest, unicode.IsLetter), "[")
}
