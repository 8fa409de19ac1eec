// Command crdpolicy tells, without a cluster, what a release of Kubernetes will do with manifests.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"syscall"

	_ "github.com/crdpolicy/crdpolicy/cmd/crdpolicy/internal/ballast"
	_ "github.com/crdpolicy/crdpolicy/evaluator/preload"
	"github.com/crdpolicy/crdpolicy/internal/inert"
)

// The exit statuses.
const (
	exitClean       = 0
	exitFindings    = 1
	exitFailure     = 2
	exitInterrupted = 130
)

// errFindings is what a command returns when it has run and printed its results, and they fail the run.
var errFindings = errors.New("the run has findings")

func main() {
	os.Exit(run())
}

func run() int {
	// Helm and kustomize make remarks through the default logger.
	log.SetOutput(io.Discard)

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// The first Ctrl-C lets the run remove its temporary files. A second one ends it at once.
	context.AfterFunc(ctx, stop)

	app := newApp(newStdout(), os.Stderr)
	args, err := arrange(app, os.Args[1:])
	if err == nil {
		err = app.RunContext(ctx, append([]string{app.Name}, args...))
	}

	switch {
	case err == nil:
		return exitClean
	case errors.Is(err, errFindings):
		return exitFindings
	case ctx.Err() != nil:
		fmt.Fprintln(os.Stderr, "crdpolicy: interrupted")
		return exitInterrupted
	}
	fmt.Fprintln(os.Stderr, "crdpolicy:", inert.Lines(err.Error()))
	return exitFailure
}
