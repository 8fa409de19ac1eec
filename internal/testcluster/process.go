package testcluster

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

const (
	patience = 4 * time.Minute // a busy machine starts a server slowly
	pause    = 250 * time.Millisecond
	logTail  = 3000
)

type process struct {
	id     int
	log    string
	stop   func()
	exited chan struct{}
}

// command keeps the caller's environment from the program: it may hold credentials, or the address of a real cluster.
func (c *Cluster) command(ctx context.Context, environment []string, program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, program, args...)
	command.Env = append(append(c.fence.environment(), "HOME="+c.Dir), environment...)
	endWithParent(command)
	return command
}

// Spawn starts a program that lives until Stop, with only the given environment, behind the cluster's fence.
func (c *Cluster) Spawn(ctx context.Context, environment []string, program string, args ...string) error {
	log, err := os.Create(c.file(filepath.Base(program) + ".log"))
	if err != nil {
		return err
	}
	ctx, kill := context.WithCancel(context.WithoutCancel(ctx))
	command := c.command(ctx, environment, program, args...)
	command.Stdout, command.Stderr = log, log
	if err := command.Start(); err != nil {
		kill()
		return errors.Join(err, log.Close())
	}
	exited := make(chan struct{})
	go func() {
		defer close(exited)
		_, _ = fmt.Fprintln(log, "exited:", command.Wait())
		_ = log.Close()
	}()
	c.processes = append(c.processes, &process{id: command.Process.Pid, log: log.Name(), exited: exited, stop: func() { kill(); <-exited }})
	return nil
}

// LastSpawned gives the id of the process that was started last.
func (c *Cluster) LastSpawned() int {
	return c.processes[len(c.processes)-1].id
}

// Await calls check until it succeeds. It gives up when one of the cluster's processes ends, or after some minutes.
func (c *Cluster) Await(ctx context.Context, check func() error) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for {
		err := check()
		if err == nil {
			return nil
		}
		for _, p := range c.processes {
			select {
			case <-p.exited:
				return fmt.Errorf("a process of the cluster ended; %s", p.lastWords())
			default:
			}
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("gave up waiting: %w; %s", err, c.processes[len(c.processes)-1].lastWords())
		case <-time.After(pause):
		}
	}
}

func (p *process) lastWords() string {
	text, err := os.ReadFile(p.log)
	if err != nil {
		return err.Error()
	}
	return fmt.Sprintf("%s ends:\n%s", filepath.Base(p.log), text[max(0, len(text)-logTail):])
}
