package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/source"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

// entry is an object to judge, with how it was come by.
type entry struct {
	Object     json.RawMessage
	Provenance *provenance
}

// page is the content of a unit.
type page struct {
	Entries   []entry
	Unchecked []result.Unchecked
}

func (p *page) add(o object, from provenance) error {
	redact(o)
	text, err := json.Marshal(o.Object)
	p.Entries = append(p.Entries, entry{Object: text, Provenance: &from})
	return err
}

// spool keeps pages in a private temporary file: a unit may be loaded again, and the cluster would have moved on.
type spool struct {
	file *os.File
	size int64
}

func newSpool() (*spool, error) {
	file, err := os.CreateTemp("", "crdpolicy-scan-")
	if err != nil {
		return nil, fmt.Errorf("making room for the cluster's objects: %w", err)
	}
	// Where an open file can be removed, not even a crash leaves it behind.
	_ = os.Remove(file.Name())
	return &spool{file: file}, nil
}

func (s *spool) close() error {
	closing := s.file.Close()
	if err := os.Remove(s.file.Name()); !errors.Is(err, os.ErrNotExist) {
		return errors.Join(closing, err)
	}
	return closing
}

// unit stores the page. Only one goroutine may call it, while any may load the units.
func (s *spool) unit(p *page) (source.Unit, error) {
	text, err := json.Marshal(p)
	if err == nil {
		_, err = s.file.Write(text)
	}
	if err != nil {
		return source.Unit{}, fmt.Errorf("keeping the cluster's objects: %w", err)
	}
	offset, size := s.size, len(text)
	s.size += int64(size)
	return source.Unit{Load: func(context.Context, source.Environment) (source.Batch, error) { return s.load(offset, size) }}, nil
}

func (s *spool) load(offset int64, size int) (source.Batch, error) {
	var p page
	text := make([]byte, size)
	_, err := s.file.ReadAt(text, offset)
	if err == nil {
		err = json.Unmarshal(text, &p)
	}
	if err != nil {
		return source.Batch{}, fmt.Errorf("reading the cluster's objects back: %w", err)
	}
	batch := source.Batch{Unchecked: p.Unchecked}
	for _, e := range p.Entries {
		document, err := manifest.FromJSON("", e.Object)
		if err != nil {
			batch.Unchecked = append(batch.Unchecked, result.Unchecked{Object: identityIn(e.Object), Reason: err.Error()})
			continue
		}
		document.Origin, document.Locator = e.Provenance.Origin, e.Provenance
		batch.Documents = append(batch.Documents, document)
	}
	return batch, nil
}

// identityIn names an object that is past the reader's limits.
func identityIn(text []byte) result.Object {
	var head struct {
		APIVersion, Kind string
		Metadata         struct{ Namespace, Name string }
	}
	_ = json.Unmarshal(text, &head) // a part of the wrong type stays empty
	return result.Object{APIVersion: head.APIVersion, Kind: head.Kind, Namespace: head.Metadata.Namespace, Name: head.Metadata.Name}
}
