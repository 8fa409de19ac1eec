package report

import (
	"bufio"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/crdpolicy/crdpolicy/internal/inert"
)

// style is the parameter of a terminal's SGR sequence.
type style string

const (
	plain  style = ""
	bold   style = "1"
	faint  style = "2"
	red    style = "1;31"
	green  style = "32"
	yellow style = "1;33"
	cyan   style = "36"
)

// span is a stretch of a line in one style.
type span struct {
	style style
	text  string
}

// page writes lines for a terminal. All text passes through it, so all of it is made inert.
// Its writer keeps the first error until it is flushed.
type page struct {
	out   *bufio.Writer
	color bool
	width int
}

func (p *page) line(spans ...span) {
	var line strings.Builder
	for _, s := range spans {
		if p.color && s.style != plain && s.text != "" {
			line.WriteString("\x1b[" + string(s.style) + "m" + inert.Line(s.text) + "\x1b[0m")
		} else {
			line.WriteString(inert.Line(s.text))
		}
	}
	_, _ = p.out.WriteString(strings.TrimRight(line.String(), " ") + "\n")
}

// paragraph writes text after a lead, wrapped to the page and aligned with the lead's end.
func (p *page) paragraph(lead, body span) {
	if body.text == "" {
		return
	}
	margin := cells(lead.text)
	for _, line := range wrap(inert.Line(body.text), p.width-margin) {
		p.line(lead, span{body.style, line})
		lead = span{plain, strings.Repeat(" ", margin)}
	}
}

// wrap breaks text at spaces. It leaves it whole where there is too little room to gain by that.
func wrap(text string, room int) []string {
	const narrowest = 30
	if room < narrowest {
		return []string{text}
	}
	var lines []string
	start, end, used := 0, 0, 0
	for word := range strings.SplitAfterSeq(text, " ") {
		if used > 0 && used+cells(strings.TrimSuffix(word, " ")) > room {
			lines, start, used = append(lines, strings.TrimRight(text[start:end], " ")), end, 0
		}
		end, used = end+len(word), used+cells(word)
	}
	return append(lines, text[start:])
}

// cells gives the width of the text on a terminal.
func cells(text string) int {
	total := 0
	for _, r := range text {
		switch kind := width.LookupRune(r).Kind(); {
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			total += 2
		case !unicode.Is(unicode.Mn, r):
			total++
		}
	}
	return total
}
