// Package render holds what all renderers share: the Build that each is to its caller, its output, and placeholders.
package render

import (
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
	// BuildStopped is a build that went past its budget. The detail says which.
	BuildStopped = "build-stopped"
	// ReleaseTooLarge is a release whose record does not fit a Secret. The detail gives its size.
	ReleaseTooLarge = "release-too-large"
	// UnknownHook is a document that Helm leaves out. The detail is its annotation.
	UnknownHook = "unknown-hook"
	// ObjectTwice and CRDInRelease are an object whose twin, or whose CRD, is among the templates of its own release.
	// The detail is the other template.
	ObjectTwice  = "object-twice"
	CRDInRelease = "crd-in-release"
	// BrokenReference is a field of a Flux or Argo CD object that names something which is not there. The detail says what.
	BrokenReference = "broken-reference"
	// TwoOwners is an object that another Kustomization or Application has too. The detail names that one.
	TwoOwners = "two-owners"
)

// IdleTemplate is the reason why a template is unchecked although nothing is missing from its chart's output.
const IdleTemplate = "the template rendered nothing with these values"

// Output is what a build gives.
type Output struct {
	Documents []*manifest.Document
	// Unchecked lists what could not be built.
	Unchecked []result.Unchecked
	// Incomplete says that objects may be missing for one of those reasons, so that their absence is no deletion.
	Incomplete bool
	// Basis, if set, is a digest of all in the tree that the missing objects would be made from.
	Basis string
	// PassedOver lists the files and documents that are known not to be meant for a cluster.
	PassedOver []result.PassedOver
	// Files names the files that the documents came from. A run counts each name once.
	Files []string
}

// Add appends another output.
func (o *Output) Add(other Output) {
	o.Documents = append(o.Documents, other.Documents...)
	o.Unchecked = append(o.Unchecked, other.Unchecked...)
	o.PassedOver = append(o.PassedOver, other.PassedOver...)
	o.Files = append(o.Files, other.Files...)
	o.Incomplete = o.Incomplete || other.Incomplete
}

// Skip lists a source of objects as unchecked.
func (o *Output) Skip(file string, line int, reason string) {
	o.Unchecked = append(o.Unchecked, result.Unchecked{File: file, Line: line, Reason: reason})
	o.Incomplete = true
}

// PassOver lists a file, or its document at a line, as not meant for a cluster.
func (o *Output) PassOver(file string, line int, reason string) {
	o.PassedOver = append(o.PassedOver, result.PassedOver{File: file, Line: line, Reason: reason})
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
	d.File, d.Line, d.Locator = file, 0, movedLocator{d.Locator, move}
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
