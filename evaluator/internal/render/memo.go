package render

import (
	"crypto/sha256"
	"sync"
	"sync/atomic"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
)

// Memo holds, for one run, what was made of the objects that recur in each cluster of a fleet and on both sides of a
// change. It is safe for concurrent use, and a nil one holds nothing.
type Memo struct {
	edited, parsed sync.Map
	parsedSize     atomic.Int64
}

// mostParsed bounds the bytes of text whose documents are held, since those take many times as much.
const mostParsed = 8 << 20

// Edit gives what edit makes of a text. The setting must name all else that the result depends on.
func (m *Memo) Edit(text []byte, setting string, edit func([]byte) ([]byte, error)) ([]byte, error) {
	if m == nil {
		return edit(text)
	}
	type key struct {
		text    [sha256.Size]byte
		setting string
	}
	asked := key{sha256.Sum256(text), setting}
	if known, isKnown := m.edited.Load(asked); isKnown {
		edited, _ := known.([]byte)
		return edited, nil
	}
	edited, err := edit(text)
	if err == nil {
		m.edited.Store(asked, edited)
	}
	return edited, err
}

// Parse is manifest.Parse for the text of a built object. The caller owns the documents, but not their objects.
func (m *Memo) Parse(file string, text []byte) []*manifest.Document {
	if m == nil {
		return manifest.Parse(file, 1, text)
	}
	digest := sha256.Sum256(text)
	known, _ := m.parsed.Load(digest)
	if d, isKnown := known.(manifest.Document); isKnown {
		d.File = file
		return []*manifest.Document{&d}
	}
	documents := manifest.Parse(file, 1, text)
	if len(documents) == 1 && documents[0].Problems == nil && m.parsedSize.Add(int64(len(text))) <= mostParsed {
		m.parsed.Store(digest, *documents[0])
	}
	return documents
}
