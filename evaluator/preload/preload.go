// Package preload is for the command, and no part of the library's interface. Importing it reads the history of
// Kubernetes on another core while the large dependencies are initialised, which takes about as long.
package preload

import (
	"os"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
)

func init() {
	// A build's worker has no arguments, and needs no target.
	if len(os.Args) > 1 {
		go target.Preload()
	}
}
