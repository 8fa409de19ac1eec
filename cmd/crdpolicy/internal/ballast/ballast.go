// Package ballast makes the collector wait for 64 MB of garbage, and a quarter of what is kept.
// A run makes garbage fast and keeps little, so by default the collector would hardly rest, and a higher GOGC would
// multiply the memory of a run that does keep much. It is a package so that it starts before the large dependencies do.
package ballast

import (
	"os"
	"runtime"
	"runtime/debug"
)

// weight is never touched, and so takes no real memory.
var weight []byte

func init() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		weight = make([]byte, 256<<20)
		debug.SetGCPercent(25)
	}
	runtime.KeepAlive(&weight)
}
