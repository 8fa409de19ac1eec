package discover

import (
	"sync"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/spool"
)

// readAheadBudget bounds the text of small files that is held from the first look until its build is loaded.
const readAheadBudget = 32 << 20

// store keeps the text that Open has read, in bounded memory.
type store struct {
	spool.Spool
	mutex     sync.Mutex
	readAhead [][]byte
	size      int
}

// hold saves the second read of a small file. A tree past the budget would save little, and so keeps none.
func (s *store) hold(content []byte, readAgain spool.Text) spool.Text {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.size += len(content); s.size > readAheadBudget {
		s.readAhead = nil
		return readAgain
	}
	at := len(s.readAhead)
	s.readAhead = append(s.readAhead, content)
	// Texts are asked for only once all are held.
	return func() ([]byte, error) {
		if s.readAhead == nil {
			return readAgain()
		}
		return s.readAhead[at], nil
	}
}
