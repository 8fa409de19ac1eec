package manifest

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"iter"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode turns a file's bytes into UTF-8 without a byte-order mark, as kubectl does.
func Decode(r io.Reader) io.Reader {
	return transform.NewReader(r, decoder())
}

// DecodeBytes is Decode for a file that is in memory already.
func DecodeBytes(stored []byte) ([]byte, error) {
	text, _, err := transform.Bytes(decoder(), stored)
	return text, err
}

func decoder() transform.Transformer { return unicode.BOMOverride(unicode.UTF8.NewDecoder()) }

// Chunk is the text of one document, from its "---" line on. Parse takes one chunk, or several neighbours joined.
type Chunk struct {
	// Text is the caller's to keep. It is cut short just past MaxListSize, where Parse refuses it.
	Text []byte
	// Line is that of Text's first byte, counted from 1.
	Line int
	// Offset is that of Text's first byte in the decoded stream.
	Offset int64
}

var bufferedReaders = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, 64<<10) }}

// Split cuts decoded text at the boundaries of documents, holding only one in memory. An error is the reader's.
func Split(r io.Reader) iter.Seq2[Chunk, error] {
	return func(yield func(Chunk, error) bool) {
		lines := bufferedReaders.Get().(*bufio.Reader)
		lines.Reset(r)
		defer func() {
			lines.Reset(nil)
			bufferedReaders.Put(lines)
		}()

		var (
			cuts      boundaries
			held      []byte
			midLine   bool
			chunk     = Chunk{Line: 1}
			following = Chunk{Line: 1}
		)
		flush := func() bool {
			if len(held) > MaxListSize && held[len(held)-1] != '\n' {
				held = append(held, '\n')
			}
			chunk.Text, held = bytes.Clone(held), held[:0]
			return len(chunk.Text) == 0 || yield(chunk, nil)
		}
		for {
			piece, err := lines.ReadSlice('\n')
			if midLine {
				cuts.note(piece)
			} else if cuts.before(piece) {
				if !flush() {
					return
				}
				chunk = following
			}
			if len(held) <= MaxListSize {
				held = append(held, piece...)
			}
			following.Offset += int64(len(piece))
			midLine = errors.Is(err, bufio.ErrBufferFull)

			switch {
			case err == nil:
				following.Line++
			case errors.Is(err, io.EOF):
				flush()
				return
			case !midLine:
				yield(Chunk{}, err)
				return
			}
		}
	}
}

// Chunks is Split for text that is in memory already. It copies nothing.
func Chunks(text []byte, firstLine int) iter.Seq[Chunk] {
	return func(yield func(Chunk) bool) {
		var cuts boundaries
		start, startLine, offset, number := 0, firstLine, 0, firstLine
		for line := range bytes.Lines(text) {
			if cuts.before(line) && offset > start {
				if !yield(Chunk{Text: text[start:offset:offset], Line: startLine, Offset: int64(start)}) {
					return
				}
				start, startLine = offset, number
			}
			offset += len(line)
			number++
		}
		if offset > start {
			yield(Chunk{Text: text[start:offset:offset], Line: startLine, Offset: int64(start)})
		}
	}
}

// boundaries is shown each line in turn, and tells where a document begins.
type boundaries struct {
	// first is the first byte of the document's content, and last its latest if it may be JSON.
	first, last byte
	ended       bool
}

// before reports whether the line belongs to a new document: at "---", after "...", or between two JSON objects.
func (b *boundaries) before(line []byte) bool {
	if bytes.HasPrefix(line, []byte("---")) {
		*b = boundaries{}
		return true
	}
	if isEndMarker(line) {
		b.ended = true
		return false
	}
	cut := b.ended && !isBlank(line) ||
		b.last == '}' && bytes.HasPrefix(line, []byte("{")) && !bytes.HasPrefix(line, []byte("{{"))
	if cut {
		*b = boundaries{}
	}
	b.note(line)
	return cut
}

func (b *boundaries) note(piece []byte) {
	if b.first != 0 && b.first != '{' || isBlank(piece) {
		return
	}
	piece = bytes.TrimSpace(piece)
	if b.first == 0 {
		b.first = piece[0]
	}
	if b.first == '{' {
		b.last = piece[len(piece)-1]
	}
}

// isBlank reports whether a line holds nothing but space and a comment.
func isBlank(line []byte) bool {
	line = bytes.TrimSpace(line)
	return len(line) == 0 || line[0] == '#'
}

func isEndMarker(line []byte) bool {
	return bytes.HasPrefix(line, []byte("...")) && isBlank(line[3:])
}

// isEmpty reports whether a text has no content. The parser would refuse a lone "...".
func isEmpty(text []byte) bool {
	for line := range bytes.Lines(text) {
		// To YAML, a no-break space is content.
		if content := bytes.TrimLeft(line, " \t\r\n"); len(content) > 0 && content[0] != '#' && !isEndMarker(line) {
			return false
		}
	}
	return true
}
