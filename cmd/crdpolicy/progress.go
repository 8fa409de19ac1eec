package main

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const (
	progressDelay    = time.Second // a shorter run shows nothing
	progressInterval = 200 * time.Millisecond
)

// startProgress counts objects on one line of a terminal, until stop wipes it. Elsewhere update is nil.
func startProgress(stderr io.Writer) (update func(objects int), stop func()) {
	if terminalWidth(stderr) == 0 {
		return nil, func() {}
	}
	return showProgress(stderr)
}

func showProgress(w io.Writer) (update func(objects int), stop func()) {
	var objects atomic.Int64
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
				// Until the first object, standard input may be someone typing.
				if done := objects.Load(); done > 0 {
					line = fmt.Sprintf("checking: %d objects so far", done)
					_, _ = fmt.Fprint(w, "\r", line)
				}
			}
		}
	})
	return func(n int) { objects.Store(int64(n)) }, func() {
		close(stopped)
		showing.Wait()
	}
}
