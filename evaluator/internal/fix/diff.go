package fix

import (
	"bytes"
	"path/filepath"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/internal/inert"
)

// diff gives the changes as a unified diff, with less context where more would show a secret or act on a log.
// It gives "" if even the least would show a secret.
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

	edits, secretBefore, secretAfter := lineEdits(before, after), manifest.SecretLines(f.originalText), manifest.SecretLines(f.text)
	diff := ""
	for _, context := range []int{udiff.DefaultContextLines, 1} {
		unified, err := udiff.ToUnifiedDiff(from, to, string(before), edits, context)
		if err != nil || showsAny(unified.Hunks, secretBefore, secretAfter) {
			continue
		}
		if diff = unified.String(); inert.Patch(diff) == diff {
			break
		}
	}
	return diff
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

// showsAny reports whether the hunks show one of the numbered lines of either side.
func showsAny(hunks []*udiff.Hunk, before, after map[int]bool) bool {
	added := 0
	for _, hunk := range hunks {
		number := hunk.FromLine
		for _, line := range hunk.Lines {
			if line.Kind == udiff.Insert {
				if after[number+added] {
					return true
				}
				added++
				continue
			}
			if before[number] {
				return true
			}
			if number++; line.Kind == udiff.Delete {
				added--
			}
		}
	}
	return false
}
