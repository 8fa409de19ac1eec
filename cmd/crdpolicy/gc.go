package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// headroom is the least garbage that the collector waits for. A run makes garbage fast and keeps little, so by default
// it would collect all the time. A fixed higher GOGC would multiply the memory of a run that does keep much.
const headroom = 48 << 20

func init() {
	if os.Getenv("GOGC") == "" {
		paceCollector()
	}
}

// paceCollector sets the collector's pace from the live heap, now and after each cycle.
func paceCollector() {
	const smallestHeap, leastPercent = 4 << 20, 60
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(int(max(leastPercent, 100*headroom/max(live[0].Value.Uint64(), smallestHeap))))
	runtime.AddCleanup(new([32]byte), func(struct{}) { paceCollector() }, struct{}{})
}
