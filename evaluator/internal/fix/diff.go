package fix

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/internal/inert"
)

// diff gives the changes as a unified diff, with less context where more would show a Secret.
// It gives "" if even the least would.
func (f *file) diff() string {
	before, after := f.originalText, f.text
	if !f.encoding.IsUTF16() {
		before, after = f.stored, f.encoding.Encode(f.text)
	}
	from := inert.Line(filepath.ToSlash(f.path))
	to := from
	if filepath.IsLocal(f.path) {
		from, to = "a/"+strings.TrimPrefix(from, "./"), "b/"+strings.TrimPrefix(to, "./")
	}

	edits, secret := lineEdits(before, after), f.secretLines()
	for _, context := range []int{udiff.DefaultContextLines, 1} {
		unified, err := udiff.ToUnifiedDiff(from, to, string(before), edits, context)
		if err == nil && !slices.ContainsFunc(unified.Hunks, secret.showIn) {
			return unified.String()
		}
	}
	return ""
}

// lineEdits compares document by document. Over a whole file the library gives up early, and replaces all the rest.
func lineEdits(before, after []byte) []udiff.Edit {
	old, mended := chunksOf(before), chunksOf(after)
	if len(old) != len(mended) {
		return udiff.Lines(string(before), string(after))
	}
	var edits []udiff.Edit
	for i, chunk := range old {
		for _, e := range udiff.Lines(string(chunk.Text), string(mended[i].Text)) {
			edits = append(edits, udiff.Edit{Start: e.Start + int(chunk.Offset), End: e.End + int(chunk.Offset), New: e.New})
		}
	}
	return edits
}

func chunksOf(text []byte) []manifest.Chunk {
	var chunks []manifest.Chunk
	for chunk := range manifest.Split(bytes.NewReader(text)) {
		chunks = append(chunks, chunk)
	}
	return chunks
}

// lineSet holds numbers of lines.
type lineSet map[int]bool

// secretLines gives the lines of the documents whose text is never shown. Those that were mended are known to be
// no Secrets, though they may be items of a list that holds one.
func (f *file) secretLines() lineSet {
	lines := bytes.SplitAfter(f.originalText, []byte("\n"))
	secret := lineSet{}
	for i, document := range f.original {
		isMended := !bytes.Equal(document.JSON(), f.documents[i].JSON())
		if document.Locate(nil).Text != "" || isMended && document.Text("kind") != "Kustomization" && document.Text("kind") != "" {
			continue
		}
		first, last := document.Line, len(lines)
		if i+1 < len(f.original) {
			last = max(first, f.original[i+1].Line-1)
		}
		// A document that does not parse begins above its fault.
		for document.Object == nil && first > 1 && !bytes.HasPrefix(lines[first-1], []byte("---")) {
			first--
		}
		for number := first; number <= last && (number == first || !bytes.HasPrefix(lines[number-1], []byte("---"))); number++ {
			secret[number] = true
		}
	}
	return secret
}

func (s lineSet) showIn(hunk *udiff.Hunk) bool {
	number := hunk.FromLine
	for _, line := range hunk.Lines {
		if line.Kind == udiff.Insert {
			continue
		}
		if s[number] {
			return true
		}
		number++
	}
	return false
}
