package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// withRoomForGarbage runs the program with a collector that waits for 80 MB of garbage, and two fifths of what is kept.
// A run makes garbage fast and keeps little, so by default the collector would hardly rest, and a higher GOGC would
// multiply the memory of a run that does keep much. The ballast is never touched, and so takes no real memory.
func withRoomForGarbage(program func() int) int {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		ballast := make([]byte, 200<<20)
		defer runtime.KeepAlive(ballast)
		debug.SetGCPercent(40)
	}
	return program()
}
