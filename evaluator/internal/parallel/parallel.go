// Package parallel spreads a stream of work over all cores, and keeps its order.
package parallel

import (
	"cmp"
	"context"
	"iter"
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Map gives what work makes of each item, in the order of the items. It ends with the first error, and has no
// goroutine left once the loop over it ends.
func Map[T, R any](ctx context.Context, items iter.Seq2[T, error], work func(context.Context, T) (R, error)) iter.Seq2[R, error] {
	type promise struct {
		done   chan struct{}
		result R
		err    error
	}
	return func(yield func(R, error) bool) {
		var running sync.WaitGroup
		defer running.Wait()
		ctx, stop := context.WithCancel(ctx)
		defer stop()

		// The window lets quick items pass a slow one, and bounds what waits in memory.
		cores := runtime.GOMAXPROCS(0)
		window, tasks := make(chan *promise, 4*cores), make(chan func(), 4*cores+2)
		for range cores {
			running.Go(func() {
				for task := range tasks {
					task()
				}
			})
		}
		running.Go(func() {
			defer close(window)
			defer close(tasks)
			for item, err := range items {
				p := &promise{done: make(chan struct{}), err: err}
				select {
				case window <- p:
				case <-ctx.Done():
					return
				}
				tasks <- func() {
					defer close(p.done)
					if p.err = cmp.Or(p.err, ctx.Err()); p.err == nil {
						p.result, p.err = work(ctx, item)
					}
				}
				if err != nil {
					return
				}
			}
		})
		for p := range window {
			if <-p.done; !yield(p.result, p.err) || p.err != nil {
				return
			}
		}
		if err := ctx.Err(); err != nil {
			var none R
			yield(none, err)
		}
	}
}

// Collect is Map for a list. A slow item holds up no other.
func Collect[T, R any](ctx context.Context, items []T, work func(context.Context, T) (R, error)) ([]R, error) {
	results := make([]R, len(items))
	var next atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	for range min(runtime.GOMAXPROCS(0), len(items)) {
		group.Go(func() (err error) {
			for i := next.Add(1) - 1; i < int64(len(items)) && err == nil; i = next.Add(1) - 1 {
				if err = ctx.Err(); err == nil {
					results[i], err = work(ctx, items[i])
				}
			}
			return err
		})
	}
	return results, group.Wait()
}

// Listed gives the items as a stream.
func Listed[T any](items []T) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for _, item := range items {
			if !yield(item, nil) {
				return
			}
		}
	}
}
