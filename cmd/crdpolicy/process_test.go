//go:build unix

package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/crdpolicy/crdpolicy/evaluator"
)

// These tests run the crdpolicy that TestMain puts on the PATH.

func TestClosedPipeIsQuietAndKeepsTheStatus(t *testing.T) {
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	reader.Close()
	defer writer.Close()

	var stderr bytes.Buffer
	command := exec.CommandContext(t.Context(), "crdpolicy", "eval", "-b", "k8s-1.11", "../../testdata/samples")
	command.Stdout, command.Stderr = writer, &stderr
	if err := command.Run(); command.ProcessState.ExitCode() != exitFindings || stderr.Len() > 0 {
		t.Errorf("%v, with %q", err, stderr.String())
	}
}

func TestInterruptEndsARunThatWaitsForInput(t *testing.T) {
	temporary := t.TempDir()
	var stdout, stderr bytes.Buffer
	command := exec.CommandContext(t.Context(), "crdpolicy", "eval", "-b", "k8s-1.34", "-")
	command.Stdout, command.Stderr, command.Env = &stdout, &stderr, append(os.Environ(), "TMPDIR="+temporary)
	input, err := command.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	// No pipe holds this much, so once it is written the program is reading.
	if _, err := io.WriteString(input, strings.Repeat("---\n{apiVersion: v1, kind: Namespace, metadata: {name: a}}\n", 40_000)); err != nil {
		t.Fatal(err)
	}
	if err := command.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}

	err = command.Wait()
	if command.ProcessState.ExitCode() != exitInterrupted || stdout.Len() > 0 || stderr.String() != "crdpolicy: interrupted\n" {
		t.Errorf("%v, with %q and %q", err, stdout.String(), stderr.String())
	}
	if left, _ := os.ReadDir(temporary); len(left) > 0 {
		t.Errorf("left %v behind", left)
	}
}

func TestSignalsLeaveAllFilesMendedOrNone(t *testing.T) {
	const count = 200
	folder := t.TempDir()
	for i := range count {
		budget := fmt.Appendf(nil, "{apiVersion: policy/v1beta1, kind: PodDisruptionBudget, metadata: {name: b%d}}\n", i)
		if err := os.WriteFile(filepath.Join(folder, fmt.Sprintf("%d.yaml", i)), budget, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	census := func() (files, mended int) {
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			if text, _ := os.ReadFile(filepath.Join(folder, entry.Name())); bytes.Contains(text, []byte("policy/v1,")) {
				mended++
			}
		}
		return len(entries), mended
	}

	command := exec.CommandContext(t.Context(), "crdpolicy", "fix", "-b", "k8s-1.34", "--write", folder)
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	ended := make(chan error, 1)
	go func() { ended <- command.Wait() }()
	for len(ended) == 0 {
		if _, mended := census(); mended > 0 {
			for _, s := range []os.Signal{os.Interrupt, syscall.SIGHUP, os.Interrupt, syscall.SIGTERM} {
				_ = command.Process.Signal(s) // It may have ended.
			}
		}
	}
	if files, mended := census(); files != count || mended != count {
		t.Errorf("%d files, of which %d are mended", files, mended)
	}
}

func TestProgressShowsOnlyInALongRunAndIsWiped(t *testing.T) {
	const line = "checking: 1200 objects so far"
	for duration, want := range map[time.Duration]string{
		progressDelay / 2:                  "",
		progressDelay + progressInterval/2: "\r" + line + "\r" + strings.Repeat(" ", len(line)) + "\r",
	} {
		synctest.Test(t, func(t *testing.T) {
			var screen bytes.Buffer
			var o evaluator.Options
			stop := showProgress(&screen, &o)
			update := o.Progress
			update(1200)
			time.Sleep(duration)
			stop()
			if screen.String() != want {
				t.Errorf("after %v: %q", duration, screen.String())
			}
		})
	}
}
