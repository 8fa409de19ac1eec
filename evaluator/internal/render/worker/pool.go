package worker

import (
	"bufio"
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"
)

// idleTime is how long a process waits for its next build before it gives its memory back.
const idleTime = 2 * time.Second

// process is a worker, as its parent sees it.
type process struct {
	command *exec.Cmd
	in      *gob.Decoder
	out     *gob.Encoder
	// lastWords are never shown: a crash prints the values that it was working on.
	lastWords crashWatch
	retire    *time.Timer
}

var pool = struct {
	slots chan struct{}
	mutex sync.Mutex
	idle  []*process
}{slots: make(chan struct{}, runtime.GOMAXPROCS(0))}

func take(ctx context.Context) (*process, error) {
	select {
	case pool.slots <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	pool.mutex.Lock()
	if last := len(pool.idle) - 1; last >= 0 {
		p := pool.idle[last]
		pool.idle = pool.idle[:last]
		pool.mutex.Unlock()
		p.retire.Stop()
		return p, nil
	}
	pool.mutex.Unlock()

	p, err := start()
	if err != nil {
		<-pool.slots
		return nil, fmt.Errorf("start a process to build in: %w", err)
	}
	return p, nil
}

func start() (*process, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	p := &process{command: exec.Command(program)}
	p.command.Env, p.command.Stderr, p.command.WaitDelay = append(os.Environ(), variable+"=1"), &p.lastWords, time.Second
	orders, err := p.command.StdinPipe()
	if err != nil {
		return nil, err
	}
	said, err := p.command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := p.command.Start(); err != nil {
		return nil, err
	}
	// A program that links us may print while it is initialised.
	lines := bufio.NewReader(said)
	for line := ""; !strings.HasSuffix(line, greeting); {
		if line, err = lines.ReadString('\n'); err != nil {
			p.kill()
			return nil, errors.Join(err, p.command.Wait())
		}
	}
	p.in, p.out = gob.NewDecoder(lines), gob.NewEncoder(orders)
	return p, nil
}

func (p *process) giveBack() {
	pool.mutex.Lock()
	defer pool.mutex.Unlock()
	pool.idle = append(pool.idle, p)
	p.retire = time.AfterFunc(idleTime, func() {
		pool.mutex.Lock()
		at := slices.Index(pool.idle, p)
		if at >= 0 {
			pool.idle = slices.Delete(pool.idle, at, at+1)
		}
		pool.mutex.Unlock()
		if at >= 0 {
			p.kill()
			_ = p.command.Wait() // It was killed.
		}
	})
	<-pool.slots
}

func (p *process) kill() {
	_ = p.command.Process.Kill() // It may have ended by itself.
}

// end gives up a process that is in use, and tells what it died of.
func (p *process) end() (isOutOfMemory, hasCrashed bool) {
	p.kill()
	_ = p.command.Wait() // Its last words say more than its status.
	<-pool.slots
	return p.lastWords.isOutOfMemory, p.lastWords.hasCrashed
}

// crashWatch reads a worker's standard error, which also has the notices of Helm and kustomize.
type crashWatch struct{ isOutOfMemory, hasCrashed bool }

func (w *crashWatch) Write(text []byte) (int, error) {
	for _, words := range []string{outOfMemory, "cannot allocate memory", "stack overflow"} {
		w.isOutOfMemory = w.isOutOfMemory || bytes.Contains(text, []byte(words))
	}
	w.hasCrashed = w.hasCrashed || bytes.Contains(text, []byte("goroutine "))
	return len(text), nil
}
