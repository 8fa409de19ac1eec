package main

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"time"
)

type command struct {
	args, env []string
	// stdin names a file.
	stdin string
	dir   string
	// repeat, if set, makes one run of that many processes in turn.
	repeat int
}

type timing struct {
	wall time.Duration
	// resident is the peak, in bytes.
	resident int64
	output   [sha256.Size]byte
}

func (t timing) String() string {
	if t.wall < time.Second {
		return fmt.Sprintf("%d ms", t.wall.Milliseconds())
	}
	return fmt.Sprintf("%.1f s", t.wall.Seconds())
}

// alternate runs the commands in turn, again and again, so that a change in the machine's load reaches them all.
// It gives each one's median time and greatest memory.
func alternate(runs int, commands ...command) ([]timing, error) {
	walls, timings := make([][]time.Duration, len(commands)), make([]timing, len(commands))
	for range runs {
		for i, c := range commands {
			start := time.Now()
			for range max(c.repeat, 1) {
				if err := c.run(&timings[i]); err != nil {
					return nil, err
				}
			}
			walls[i] = append(walls[i], time.Since(start))
		}
	}
	for i := range timings {
		slices.Sort(walls[i])
		timings[i].wall = walls[i][len(walls[i])/2]
	}
	return timings, nil
}

func (c command) run(into *timing) error {
	var stdout, stderr bytes.Buffer
	process := exec.Command(c.args[0], c.args[1:]...)
	process.Env, process.Stdout, process.Stderr = append(os.Environ(), c.env...), &stdout, &stderr
	if process.Dir = c.dir; c.stdin != "" {
		file, err := os.Open(c.stdin)
		if err != nil {
			return err
		}
		defer file.Close()
		process.Stdin = file
	}
	// Each tool exits with 1 when it has found something.
	var exit *exec.ExitError
	if err := process.Run(); err != nil && (!errors.As(err, &exit) || exit.ExitCode() != 1 || stdout.Len() == 0) {
		return fmt.Errorf("%s: %w: %s", c.args[0], err, stderr.Bytes())
	}
	into.resident, into.output = max(into.resident, peakResident(process.ProcessState)), sha256.Sum256(stdout.Bytes())
	return nil
}
