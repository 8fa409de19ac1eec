package report

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/crdpolicy/crdpolicy/evaluator/result"
	"github.com/crdpolicy/crdpolicy/internal/inert"
)

// WriteMatrix writes a matrix as "text", "markdown" or "json".
func WriteMatrix(w io.Writer, format string, matrix *result.Matrix, options Options) error {
	out := bufio.NewWriter(w)
	switch format {
	case "json":
		return writeJSON(w, matrix)
	case "text":
		newGrid(matrix, options.Verbose).writeText(&page{out: out, color: options.Color, width: options.Width})
	case "markdown":
		newGrid(matrix, options.Verbose).writeMarkdown(out)
	default:
		return fmt.Errorf("a matrix has no format %q; use text, markdown or json", format)
	}
	return out.Flush()
}

const (
	matrixLegend = "yes: installs whole. drops: installs, but a field is lost. no: refused by the server or the client. unknown: nothing was judged."
	commonTitle  = "On every release, and left out of the ranges"
	// commonShown is how many common faults are listed without --verbose.
	commonShown = 10
)

var supportSpans = map[result.Support]span{
	result.Clean: {green, "yes"}, result.Installs: {yellow, "drops"}, result.Refused: {red, "no"}, result.Skipped: {faint, "-"},
	result.Unknown: {yellow, "unknown"},
}

func (g *grid) writeText(p *page) {
	widths := make([]int, len(g.cells[0]))
	for _, row := range g.cells {
		for i, cell := range row {
			widths[i] = max(widths[i], cells(inert.Line(cell.text)))
		}
	}
	for _, row := range g.cells {
		var spans []span
		for i, cell := range row {
			spans = append(spans, cell, span{plain, strings.Repeat(" ", widths[i]-cells(inert.Line(cell.text))+2)})
		}
		p.line(spans...)
	}
	p.paragraph(span{}, span{faint, matrixLegend})

	for _, summary := range g.summaries {
		p.line()
		p.line(span{bold, summary.name}, span{plain, ": " + summary.verdict})
		for _, limit := range summary.limits {
			p.line(span{plain, "  " + limit.headline})
			p.paragraph(span{plain, "    "}, span{faint, limit.message})
		}
	}
	if len(g.common) > 0 {
		p.line()
		p.line(span{bold, commonTitle + ":"})
	}
	for _, fault := range g.common {
		p.paragraph(span{plain, "  "}, span{plain, fault})
	}
}

func (g *grid) writeMarkdown(out *bufio.Writer) {
	var text strings.Builder
	for i, row := range g.cells {
		for _, cell := range row {
			text.WriteString("| " + inert.Markdown(cell.text) + " ")
		}
		text.WriteString("|\n")
		if i == 0 {
			text.WriteString("|" + strings.Repeat(" --- |", len(row)) + "\n")
		}
	}
	text.WriteString("\n" + matrixLegend + "\n\n")
	for _, summary := range g.summaries {
		fmt.Fprintf(&text, "- **%s**: %s\n", inert.Markdown(summary.name), inert.Markdown(summary.verdict))
		for _, limit := range summary.limits {
			text.WriteString("  - " + inert.Markdown(limit.headline) + "\n")
		}
	}
	if len(g.common) > 0 {
		text.WriteString("\n" + commonTitle + ":\n\n")
	}
	for _, fault := range g.common {
		text.WriteString("- " + inert.Markdown(fault) + "\n")
	}
	_, _ = out.WriteString(text.String()) // Flush reports the error.
}
