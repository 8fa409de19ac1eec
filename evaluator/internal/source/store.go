package source

import (
	"errors"
	"fmt"
	"os"
	"sync"
	"sync/atomic"
)

const (
	// readAheadBudget bounds the text of small files that is held from the first look until its unit is loaded.
	readAheadBudget = 32 << 20
	// spoolBudget bounds the text of streams and big files that stays in memory. The rest goes to a temporary file.
	spoolBudget = 8 << 20
)

// text gives a stretch of decoded text, as often as it is asked.
type text func() ([]byte, error)

// store keeps the text that Open has read, in bounded memory.
type store struct {
	readAhead atomic.Int64

	mutex             sync.Mutex
	inMemory, spooled int64
	spool             *os.File
}

// holdOnce saves the second read of a small file while the budget lasts.
func (s *store) holdOnce(content []byte, readAgain text) text {
	if s.readAhead.Add(int64(len(content))) > readAheadBudget {
		return readAgain
	}
	var held atomic.Pointer[[]byte]
	held.Store(&content)
	return func() ([]byte, error) {
		if first := held.Swap(nil); first != nil {
			return *first, nil
		}
		return readAgain()
	}
}

// keep stores text that cannot be read again from where it came.
func (s *store) keep(content []byte) (text, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()

	size := int64(len(content))
	if s.inMemory+size <= spoolBudget {
		s.inMemory += size
		return func() ([]byte, error) { return content, nil }, nil
	}
	if s.spool == nil {
		spool, err := os.CreateTemp("", "crdpolicy-spool-")
		if err != nil {
			return nil, fmt.Errorf("spool a long input: %w", err)
		}
		s.spool = spool
		// Where an open file can be removed, not even a crash leaves the user's secrets behind.
		_ = os.Remove(spool.Name())
	}
	if _, err := s.spool.Write(content); err != nil {
		return nil, fmt.Errorf("spool a long input: %w", err)
	}
	spool, offset := s.spool, s.spooled
	s.spooled += size
	return func() ([]byte, error) {
		again := make([]byte, size)
		_, err := spool.ReadAt(again, offset)
		return again, err
	}, nil
}

func (s *store) close() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()

	if s.spool == nil {
		return nil
	}
	spool := s.spool
	s.spool = nil
	closing := spool.Close()
	if err := os.Remove(spool.Name()); !errors.Is(err, os.ErrNotExist) {
		return errors.Join(closing, err)
	}
	return closing
}
