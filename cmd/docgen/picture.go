package main

import (
	"context"
	"fmt"
	"html"
	"strings"
	"unicode/utf8"

	"github.com/crdpolicy/crdpolicy/evaluator"
	"github.com/crdpolicy/crdpolicy/evaluator/report"
)

const (
	pictureTarget = "k8s-1.34"
	pictureOld    = "testdata/pull-request/main"
	pictureNew    = "testdata/pull-request/branch"
	columns       = 110
)

// Sizes in pixels. A cell is a little wider than a character of the usual monospaced fonts.
const (
	fontSize   = 13
	cellWidth  = 8
	lineHeight = 17
	margin     = 16
)

// picture gives a terminal that shows a real run, as SVG.
func picture(ctx context.Context) (string, error) {
	found, err := evaluator.Diff(ctx, evaluator.DiffOptions{Options: evaluator.Options{Targets: []string{pictureTarget}}, Old: pictureOld, New: pictureNew})
	if err != nil {
		return "", err
	}
	text, err := report.New("text", report.Options{Color: true, Width: columns})
	if err != nil {
		return "", err
	}
	var screen strings.Builder
	fmt.Fprintf(&screen, "\x1b[2m$\x1b[0m crdpolicy diff -b %s %s %s\n", pictureTarget, pictureOld, pictureNew)
	if err := text.Write(&screen, found); err != nil {
		return "", err
	}
	return draw(strings.Split(strings.TrimSuffix(screen.String(), "\n"), "\n")), nil
}

// draw sets lines whose only escapes are those of the text format: SGR sequences that do not nest.
func draw(lines []string) string {
	looks := map[string]string{
		"1": `font-weight="bold" fill="#ffffff"`, "2": `fill="#8b949e"`, "32": `fill="#56d364"`, "36": `fill="#76d1e3"`,
		"1;31": `font-weight="bold" fill="#ff7b72"`, "1;33": `font-weight="bold" fill="#e3b341"`,
	}
	var body strings.Builder
	widest := 0
	for row, line := range lines {
		if line == "" {
			continue
		}
		fmt.Fprintf(&body, `<text x="%d" y="%d" xml:space="preserve">`, margin, margin+fontSize+row*lineHeight)
		width := 0
		for _, run := range strings.Split("0m"+line, "\x1b[") {
			style, text, _ := strings.Cut(run, "m")
			width += utf8.RuneCountInString(text)
			if look, styled := looks[style]; styled {
				fmt.Fprintf(&body, "<tspan %s>%s</tspan>", look, html.EscapeString(text))
			} else {
				body.WriteString(html.EscapeString(text))
			}
		}
		body.WriteString("</text>\n")
		widest = max(widest, width)
	}
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="%[2]d" viewBox="0 0 %[1]d %[2]d" role="img">
<title>crdpolicy diff stops a pull request</title>
<rect width="100%%" height="100%%" rx="8" fill="#0d1117"/>
<g font-family="ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace" font-size="%d" fill="#d1d9e0">
%s</g>
</svg>
`, 2*margin+widest*cellWidth, 2*margin+len(lines)*lineHeight, fontSize, body.String())
}
