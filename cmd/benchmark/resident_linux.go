package main

import (
	"os"
	"syscall"
)

func peakResident(state *os.ProcessState) int64 {
	usage, _ := state.SysUsage().(*syscall.Rusage)
	return usage.Maxrss * 1024
}
