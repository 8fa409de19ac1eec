package report

import (
	"strings"

	"github.com/crdpolicy/crdpolicy/internal/inert"
)

// A long line, such as one of minified JSON, is cut to this many characters on each side of the column.
const (
	excerptBefore = 48
	excerptAfter  = 64
)

// excerpt gives what to show of a source line, and the carets to put beneath it. There are none without a column.
func excerpt(line string, column int) (shown, carets string) {
	at := offset(line, column-1)
	before, after := line[:at], line[at:]
	if excess := column - 1 - excerptBefore; excess > 0 {
		before = "…" + before[offset(before, excess):]
	}
	if end := offset(after, excerptAfter); end < len(after) {
		after = after[:end] + "…"
	}
	visible := func(text string) string { return inert.Line(strings.ReplaceAll(text, "\t", "  ")) }

	shown = visible(before + after)
	if column == 0 {
		return shown, ""
	}
	return shown, strings.Repeat(" ", cells(visible(before))) + strings.Repeat("^", max(1, cells(visible(token(after)))))
}

// offset gives the index of the byte that follows n characters.
func offset(text string, n int) int {
	for i := range text {
		if n <= 0 {
			return i
		}
		n--
	}
	return len(text)
}

// token gives the key or the value that the text starts with.
func token(text string) string {
	if strings.HasPrefix(text, `"`) || strings.HasPrefix(text, "'") {
		if end := strings.IndexByte(text[1:], text[0]); end >= 0 {
			return text[:end+2]
		}
	}
	if end := strings.IndexAny(text, " \t,]}"); end >= 0 {
		text = text[:end]
	}
	return strings.TrimSuffix(text, ":")
}
