// Package render holds what the builders of charts and kustomizations share: their output, and placeholders.
package render

import (
	"cmp"
	"strings"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

// The causes of the problems that a build can have.
const (
	// BuildFailed is an author's mistake on which Helm or kustomize fails. The detail says what the tool says.
	BuildFailed = "build-failed"
	// ChartKubeVersion is a chart that excludes the target. The detail is its kubeVersion.
	ChartKubeVersion = "chart-kube-version"
)

// Output is what a build gives.
type Output struct {
	Documents []*manifest.Document
	// Unchecked lists what could not be built.
	Unchecked []result.Unchecked
}

// Add appends another output.
func (o *Output) Add(other Output) {
	o.Documents = append(o.Documents, other.Documents...)
	o.Unchecked = append(o.Unchecked, other.Unchecked...)
}

// Skip lists a source of objects as unchecked.
func (o *Output) Skip(file string, line int, reason string) {
	o.Unchecked = append(o.Unchecked, result.Unchecked{File: file, Line: line, Reason: reason})
}

// Fail adds the document that stands for a failed build.
func (o *Output) Fail(file string, line int, cause, detail string) {
	o.Documents = append(o.Documents, &manifest.Document{
		File: file, Line: line,
		Problems: []manifest.Problem{{Cause: cause, Detail: detail, At: manifest.Position{Line: line}}},
	})
}

// Label says which build made the documents.
func (o *Output) Label(build, origin string) {
	for _, d := range o.Documents {
		d.Build, d.Origin = build, origin
	}
}

// Relocate gives a freshly parsed document to the file that produced its text, into which move translates positions.
func Relocate(d *manifest.Document, file string, move func(manifest.Position) manifest.Position) {
	lineOf := func(key string) int { return move(d.Locate(manifest.NewPath(key))).Line }
	d.File, d.Line = file, cmp.Or(lineOf("apiVersion"), lineOf("kind"))
	d.Locator = movedLocator{d.Locator, move}
	for i := range d.Problems {
		d.Problems[i].At = move(d.Problems[i].At)
	}
}

type movedLocator struct {
	inner manifest.Locator
	move  func(manifest.Position) manifest.Position
}

func (l movedLocator) Locate(path manifest.Path) manifest.Position {
	return l.move(l.inner.Locate(path))
}

// OneLine fits a tool's message into a finding.
func OneLine(message string) string {
	const most = 300
	line := []rune(strings.Join(strings.Fields(message), " "))
	if len(line) > most {
		return string(line[:most]) + "..."
	}
	return string(line)
}

// LineOf gives the first line of a text that holds the words outside a comment, or 0.
func LineOf(text, words string) int {
	number := 0
	for line := range strings.Lines(text) {
		number++
		if strings.Contains(line, words) && !strings.HasPrefix(strings.TrimSpace(line), "#") {
			return number
		}
	}
	return 0
}
