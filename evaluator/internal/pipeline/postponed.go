package pipeline

import (
	"context"
	"fmt"
	"sync"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
)

// heldDocuments is how many resources wait in memory for their CRDs. The rest are read again.
const heldDocuments = 2000

// postponed gathers the custom resources, which must wait until every CRD is known.
type postponed struct {
	mutex sync.Mutex
	tasks []revisit
	held  int
}

// revisit is some documents of a task, by their places in its batch.
type revisit struct {
	*task
	places []int
	// held has the documents themselves, if there was room.
	held []*manifest.Document
}

func (p *postponed) add(t *task, documents []*manifest.Document, places []int) {
	if len(places) == 0 {
		return
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	next := revisit{task: t, places: places}
	// A document keeps its neighbours' text alive, so they count too.
	if p.held += len(documents); p.held <= heldDocuments {
		for _, place := range places {
			next.held = append(next.held, documents[place])
		}
	}
	p.tasks = append(p.tasks, next)
}

func (v revisit) documents(ctx context.Context) ([]*manifest.Document, error) {
	if v.held != nil {
		return v.held, nil
	}
	batch, err := v.load(ctx)
	if err != nil {
		return nil, err
	}
	documents := make([]*manifest.Document, len(v.places))
	for i, place := range v.places {
		if place >= len(batch.Documents) {
			return nil, fmt.Errorf("%s changed while it was being checked", v.unit.Path)
		}
		documents[i] = batch.Documents[place]
	}
	return documents, nil
}

func (r *run) judgePostponed(ctx context.Context, v revisit) error {
	documents, err := v.documents(ctx)
	for i := 0; err == nil && i < len(documents); i++ {
		err = r.judge(ctx, v.task, documents[i])
	}
	return err
}
