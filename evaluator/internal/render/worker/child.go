package worker

import (
	"bufio"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"runtime/metrics"
	"strings"
	"time"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/workspace"
)

const (
	// variable tells a process that it is a worker.
	variable    = "CRDPOLICY_BUILD_WORKER"
	greeting    = "crdpolicy builds here\n"
	outOfMemory = "out of memory"
)

var handlers = map[string]func(context.Context, *child, Host) error{}

// child is a worker, as it sees itself.
type child struct {
	in  *gob.Decoder
	out *gob.Encoder
	// input is read ahead, so that a build that never ends does not outlive the parent.
	input *bufio.Reader
	ready chan struct{}
}

// Serve never returns in a process that was started as a worker, and does nothing in any other.
// The package that imports all renderers calls it from init, so that a program that links us needs no code for it.
func Serve() {
	if os.Getenv(variable) == "" {
		return
	}
	// A terminal sends Ctrl-C to both processes, and it is the parent's to act on.
	signal.Ignore(os.Interrupt)
	debug.SetMaxStack(MaxMemory / 8)
	debug.SetMemoryLimit(MaxMemory * 3 / 4)
	go watchMemory()

	c := &child{input: bufio.NewReader(os.Stdin), out: gob.NewEncoder(os.Stdout)}
	c.in = gob.NewDecoder(c.input)
	_, err := os.Stdout.WriteString(greeting)
	os.Stdout = os.Stderr

	ctx := context.Background()
	var visitor workspace.Visitor
	for err == nil {
		var next order
		if err = c.receive(&next); err != nil {
			break
		}
		for _, setting := range next.Environment {
			name, value, _ := strings.Cut(setting, "=")
			_ = os.Setenv(name, value) // Windows lists some that cannot be set.
		}
		files, failure := visitor.Enter(ctx, next.Files)
		if failure != nil {
			_ = c.out.Encode(message{Failure: failure.Error()})
			break
		}
		err = handlers[next.Task](ctx, c, Host{Files: files, Sources: c})
		// Some systems cannot remove a folder that a process is in.
		_ = os.Chdir(os.TempDir())
	}
	os.Exit(0)
}

// listen waits for the parent's next word in the background, and ends the process if the parent is gone.
func (c *child) listen() {
	ready := make(chan struct{})
	c.ready = ready
	go func() {
		if _, err := c.input.Peek(1); err != nil {
			os.Exit(0)
		}
		close(ready)
	}()
}

func (c *child) receive(into any) error {
	if c.ready != nil {
		<-c.ready
	}
	return c.in.Decode(into)
}

// Path asks the parent, which alone knows the cache.
func (c *child) Path(_ context.Context, source render.Source) (string, error) {
	var a answer
	if err := errors.Join(c.out.Encode(message{Wanted: source}), c.receive(&a)); err != nil {
		return "", err
	}
	if c.listen(); a.Failure != "" {
		return "", a
	}
	return a.Path, nil
}

func (c *child) IsOnline() bool { return false }

func watchMemory() {
	used := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
	for range time.Tick(10 * time.Millisecond) {
		if metrics.Read(used); used[0].Value.Uint64()+used[1].Value.Uint64() > MaxMemory {
			fmt.Fprintln(os.Stderr, outOfMemory)
			os.Exit(1)
		}
	}
}
