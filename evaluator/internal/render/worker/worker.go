// Package worker runs builds within a budget of time and memory. Go can stop neither a goroutine nor its allocations,
// so a build runs in a second process of this same program, which ends when the budget does.
package worker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/workspace"
)

// The budget of one build.
const (
	DefaultTimeout = 45 * time.Second
	MaxMemory      = 2 << 30
)

// Host is what a build may reach.
type Host struct {
	Files *workspace.Workspace
	// Sources may be nil, and then nothing is fetched.
	Sources render.Sources
	// Timeout is DefaultTimeout unless set.
	Timeout time.Duration
	// Shared, if set, holds builds that the other side of a change may use again, where their files are the same.
	Shared *sync.Map
	// Memo may be nil.
	Memo *render.Memo
	// Built, if set, is called after each build.
	Built func()
}

// Path gives the folder or file that holds a source.
func (h Host) Path(ctx context.Context, source render.Source) (string, error) {
	if h.Sources == nil {
		return "", render.ErrNotFetched
	}
	return h.Sources.Path(ctx, source)
}

// StoppedError is a build that was stopped. Its text completes "the build is stopped: ...".
type StoppedError struct{ Cause string }

func (e *StoppedError) Error() string { return "the build is stopped: " + e.Cause }

// Task is a kind of build. In and Out cross between processes, so only their exported fields count.
type Task[In, Out any] struct{ name string }

// Define makes a task. It must be called while the package that holds the function is initialised.
func Define[In, Out any](name string, build func(context.Context, Host, In) Out) Task[In, Out] {
	handlers[name] = func(ctx context.Context, c *child, host Host) error {
		var in In
		if err := c.in.Decode(&in); err != nil {
			return err
		}
		c.listen()
		out := build(ctx, host, in)
		return errors.Join(c.out.Encode(message{Done: true}), c.out.Encode(out))
	}
	return Task[In, Out]{name}
}

// Run does one build. The error is a *StoppedError where the build is to blame.
func (t Task[In, Out]) Run(ctx context.Context, host Host, in In) (out Out, err error) {
	address, err := host.Files.Address()
	if err != nil {
		return out, err
	}
	p, err := take(ctx)
	if err != nil {
		return out, err
	}
	timeout := cmp.Or(host.Timeout, DefaultTimeout)
	var isLate atomic.Bool
	alarm := time.AfterFunc(timeout, func() { isLate.Store(true); p.kill() })
	release := context.AfterFunc(ctx, p.kill)

	err = errors.Join(p.out.Encode(order{Task: t.name, Files: address, Environment: os.Environ()}), p.out.Encode(in))
	for m := (message{}); err == nil && !m.Done; {
		switch err = p.in.Decode(&m); {
		case err != nil:
		case m.Done:
			err = p.in.Decode(&out)
		case m.Failure != "":
			err = errors.New(m.Failure)
		default:
			// The time of a download is not the build's.
			alarm.Stop()
			err = p.out.Encode(answerOf(host.Path(ctx, m.Wanted)))
			alarm.Reset(timeout)
			m = message{}
		}
	}
	if inTime, wanted := alarm.Stop(), release(); inTime && wanted && err == nil {
		if p.giveBack(); host.Built != nil {
			host.Built()
		}
		return out, nil
	}

	isOutOfMemory, hasCrashed := p.end()
	switch {
	case ctx.Err() != nil:
		return out, ctx.Err()
	case isLate.Load():
		return out, &StoppedError{fmt.Sprintf("it takes more than %v", timeout)}
	case isOutOfMemory:
		return out, &StoppedError{fmt.Sprintf("it needs more than %d GiB of memory, or calls itself without end", MaxMemory>>30)}
	case hasCrashed:
		return out, &StoppedError{"it crashes the tool"}
	}
	return out, fmt.Errorf("the process that builds has failed: %w", err)
}

// order starts a build. The task's input follows it.
type order struct {
	Task        string
	Files       workspace.Address
	Environment []string
}

// message is what a build says: that its output follows, that it cannot start, or else which source it wants.
type message struct {
	Done    bool
	Failure string
	Wanted  render.Source
}

// answer is the result of Host.Path.
type answer struct {
	Path, Failure     string
	Absent, NoVersion bool
}

func answerOf(path string, err error) answer {
	if err == nil {
		return answer{Path: path}
	}
	return answer{Failure: err.Error(), Absent: errors.Is(err, render.ErrNotFetched), NoVersion: errors.Is(err, render.ErrNoSuchVersion)}
}

func (a answer) Error() string { return a.Failure }

func (a answer) Is(kind error) bool {
	return a.Absent && kind == render.ErrNotFetched || a.NoVersion && kind == render.ErrNoSuchVersion
}
