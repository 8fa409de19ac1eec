package history

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	jsoniter "github.com/json-iterator/go"
)

const format = 1

// Header starts every file.
type Header struct {
	Format int    `json:"format"`
	Credit string `json:"credit"`
}

func (h *Header) header() *Header { return h }

// File is *APIs, *Gates or *Lifecycles.
type File interface {
	header() *Header
	// recordDepth is how many keys lead to one record.
	recordDepth() int
}

func (*APIs) recordDepth() int       { return 3 }
func (*Gates) recordDepth() int      { return 2 }
func (*Lifecycles) recordDepth() int { return 2 }

// Read decodes the named file into file. Every run does, so it uses the quicker decoder that Kubernetes links anyway.
func Read(fsys fs.FS, name string, file File) error {
	data, err := fs.ReadFile(fsys, name)
	if err != nil {
		return err
	}
	if err := jsoniter.Unmarshal(data, file); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	if found := file.header().Format; found != format {
		return fmt.Errorf("%s has format %d, and this program reads format %d", name, found, format)
	}
	return nil
}

// Encode returns the file as JSON with sorted keys and a record on each line, so that a diff shows what a release changed.
func Encode(file File) ([]byte, error) {
	file.header().Format = format
	compact, err := json.Marshal(file)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	if err := spread(&out, compact, 0, file.recordDepth()); err != nil {
		return nil, err
	}
	out.WriteByte('\n')
	return out.Bytes(), nil
}

// spread writes each key of the outer objects on a line of its own.
func spread(out *bytes.Buffer, value json.RawMessage, depth, limit int) error {
	if depth == limit || value[0] != '{' {
		out.Write(value)
		return nil
	}
	var members map[string]json.RawMessage
	if err := json.Unmarshal(value, &members); err != nil {
		return err
	}
	out.WriteByte('{')
	for i, key := range slices.Sorted(maps.Keys(members)) {
		if i > 0 {
			out.WriteByte(',')
		}
		fmt.Fprintf(out, "\n%s%q: ", strings.Repeat("\t", depth+1), key)
		if err := spread(out, members[key], depth+1, limit); err != nil {
			return err
		}
	}
	fmt.Fprintf(out, "\n%s}", strings.Repeat("\t", depth))
	return nil
}
