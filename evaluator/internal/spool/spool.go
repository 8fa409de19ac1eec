// Package spool keeps text that cannot be read again from where it came, in bounded memory.
package spool

import (
	"errors"
	"fmt"
	"os"
	"sync"
)

// InMemory bounds the text that a Spool holds in memory. The rest goes to a private temporary file.
const InMemory = 8 << 20

// Text gives a stretch of text, as often as it is asked.
type Text func() ([]byte, error)

// Spool is safe for concurrent use. The zero value is empty, and must be closed once used.
type Spool struct {
	mutex         sync.Mutex
	held, written int64
	file          *os.File
}

// Keep takes the content, which the caller must no longer change.
func (s *Spool) Keep(content []byte) (Text, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()

	size := int64(len(content))
	if s.held+size <= InMemory {
		s.held += size
		return func() ([]byte, error) { return content, nil }, nil
	}
	if s.file == nil {
		file, err := os.CreateTemp("", "crdpolicy-spool-")
		if err != nil {
			return nil, fmt.Errorf("spool a long input: %w", err)
		}
		s.file = file
		// Where an open file can be removed, not even a crash leaves the user's secrets behind.
		_ = os.Remove(file.Name())
	}
	if _, err := s.file.Write(content); err != nil {
		return nil, fmt.Errorf("spool a long input: %w", err)
	}
	file, offset := s.file, s.written
	s.written += size
	return func() ([]byte, error) {
		again := make([]byte, size)
		_, err := file.ReadAt(again, offset)
		return again, err
	}, nil
}

// Close removes the temporary file. No Text may be read after it.
func (s *Spool) Close() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()

	if s.file == nil {
		return nil
	}
	file := s.file
	s.file = nil
	closing := file.Close()
	if err := os.Remove(file.Name()); !errors.Is(err, os.ErrNotExist) {
		return errors.Join(closing, err)
	}
	return closing
}
