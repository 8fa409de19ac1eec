package main

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/crdpolicy/crdpolicy/evaluator"
)

const (
	progressDelay    = time.Second // a shorter run shows nothing
	progressInterval = 200 * time.Millisecond
)

// startProgress has a run count its work on one line of a terminal, until stop wipes it.
func startProgress(stderr io.Writer, o *evaluator.Options) (stop func()) {
	if terminalWidth(stderr) == 0 {
		return func() {}
	}
	return showProgress(stderr, o)
}

func showProgress(w io.Writer, o *evaluator.Options) (stop func()) {
	var sources, builds, objects atomic.Int64
	o.Progress = func(done int) { objects.Store(int64(done)) }
	o.Downloading = func(string) { sources.Add(1) }
	o.Building = func() { builds.Add(1) }
	counts := func() (parts []string) {
		for i, count := range []*atomic.Int64{&sources, &builds, &objects} {
			if count.Load() > 0 {
				parts = append(parts, fmt.Sprint(count.Load(), []string{" downloads", " builds", " objects"}[i]))
			}
		}
		return parts
	}

	var showing sync.WaitGroup
	stopped := make(chan struct{})
	showing.Go(func() {
		line := ""
		for wait := progressDelay; ; wait = progressInterval {
			select {
			case <-stopped:
				if line != "" {
					_, _ = fmt.Fprintf(w, "\r%s\r", strings.Repeat(" ", len(line)))
				}
				return
			case <-time.After(wait):
				// Until the first work is done, standard input may be someone typing.
				if parts := counts(); parts != nil {
					line = "checking: " + strings.Join(parts, ", ") + " so far"
					_, _ = fmt.Fprint(w, "\r", line)
				}
			}
		}
	})
	return func() {
		close(stopped)
		showing.Wait()
	}
}
