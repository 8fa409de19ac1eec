package edit

import (
	"bytes"
	"errors"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
)

// Encoding is how a file stores its text.
type Encoding struct {
	mark []byte
}

// standIns begins a private-use range of Unicode. While a file is edited, its characters stand in for bytes
// that are not UTF-8, such as those of a Latin-1 comment, which kubectl passes over.
const standIns = 0x10FF00

// Decode gives the text of a file, and the Encoding that turns it back into the same bytes.
func Decode(stored []byte) ([]byte, Encoding, error) {
	var encoding Encoding
	for _, mark := range []string{"\xef\xbb\xbf", "\xff\xfe", "\xfe\xff"} {
		if bytes.HasPrefix(stored, []byte(mark)) {
			encoding.mark = []byte(mark)
		}
	}
	text, err := io.ReadAll(manifest.Decode(bytes.NewReader(stored)))
	if encoding.mark == nil && !utf8.Valid(stored) {
		text = withStandIns(stored)
	}
	if err != nil || !bytes.Equal(encoding.Encode(text), stored) {
		return nil, encoding, errors.New("its encoding is damaged, so writing it would change other lines")
	}
	return text, encoding, nil
}

// IsUTF16 reports whether the stored bytes are no use to tools that read lines.
func (e Encoding) IsUTF16() bool {
	return len(e.mark) == 2
}

// Encode gives the bytes to store for a text.
func (e Encoding) Encode(text []byte) []byte {
	if e.IsUTF16() {
		order := unicode.LittleEndian
		if e.mark[0] == 0xfe {
			order = unicode.BigEndian
		}
		stored, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().Bytes(text) // UTF-16 has every character.
		return stored
	}
	stored := bytes.Clone(e.mark)
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		if r >= standIns {
			stored = append(stored, byte(r-standIns))
		} else {
			stored = append(stored, text[:size]...)
		}
		text = text[size:]
	}
	return stored
}

func withStandIns(stored []byte) []byte {
	var text []byte
	for len(stored) > 0 {
		r, size := utf8.DecodeRune(stored)
		if r == utf8.RuneError && size == 1 {
			r = standIns + rune(stored[0])
		}
		text, stored = utf8.AppendRune(text, r), stored[size:]
	}
	return text
}
