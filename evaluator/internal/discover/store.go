package discover

import (
	"sync/atomic"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/spool"
)

// readAheadBudget bounds the text of small files that is held from the first look until its build is loaded.
const readAheadBudget = 32 << 20

// store keeps the text that Open has read, in bounded memory.
type store struct {
	spool.Spool
	readAhead atomic.Int64
}

// hold saves the second read of a small file while the budget lasts.
func (s *store) hold(content []byte, readAgain spool.Text) spool.Text {
	if s.readAhead.Add(int64(len(content))) > readAheadBudget {
		return readAgain
	}
	return func() ([]byte, error) { return content, nil }
}
