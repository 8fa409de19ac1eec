package main

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"runtime"
	"sync"
	"syscall"

	"golang.org/x/term"
)

// stdout lets a reader go away, as `head` does. The rest is discarded, and the exit status still tells the result.
type stdout struct{ file *os.File }

func newStdout() stdout {
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // so that the write fails, and not the process
	return stdout{os.Stdout}
}

func (s stdout) Fd() uintptr { return s.file.Fd() }

func (s stdout) Write(data []byte) (int, error) {
	const windowsBrokenPipe, windowsNoData = syscall.Errno(109), syscall.Errno(232)
	n, err := s.file.Write(data)
	if errors.Is(err, syscall.EPIPE) || runtime.GOOS == "windows" && (errors.Is(err, windowsBrokenPipe) || errors.Is(err, windowsNoData)) {
		return len(data), nil
	}
	return n, err
}

// terminalWidth gives the columns of the terminal that the writer is, or 0 if it is none.
func terminalWidth(w io.Writer) int {
	file, isFile := w.(interface{ Fd() uintptr })
	if !isFile || !term.IsTerminal(int(file.Fd())) {
		return 0
	}
	if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
		return width
	}
	return 80
}

// stdinIsPiped reports whether standard input is a pipe or a file, and not a terminal or the null device.
func stdinIsPiped() bool {
	info, err := os.Stdin.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice == 0
}

// stdin is standard input, whose reads end when the run is interrupted. It takes nothing until it is read.
type stdin struct {
	start  func()
	reader io.Reader
}

func newStdin(ctx context.Context) stdin {
	reader, writer := io.Pipe()
	return stdin{reader: reader, start: sync.OnceFunc(func() {
		context.AfterFunc(ctx, func() { writer.CloseWithError(ctx.Err()) })
		go func() {
			_, err := io.Copy(writer, os.Stdin)
			writer.CloseWithError(err)
		}()
	})}
}

func (s stdin) Read(data []byte) (int, error) {
	s.start()
	return s.reader.Read(data)
}
