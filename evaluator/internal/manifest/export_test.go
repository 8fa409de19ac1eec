package manifest

import (
	"fmt"
	"io"
)

// Read gives the documents of a file as it is stored. An error is the reader's; bad text gives a Problem.
func Read(file string, r io.Reader) ([]*Document, error) {
	var documents []*Document
	for chunk, err := range Split(Decode(r)) {
		if err != nil {
			return nil, fmt.Errorf("read %s: %w", file, err)
		}
		documents = append(documents, parseChunk(file, chunk)...)
	}
	return documents, nil
}
