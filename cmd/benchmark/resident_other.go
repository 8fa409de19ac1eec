//go:build !linux

package main

import "os"

// peakResident is measured on Linux only.
func peakResident(*os.ProcessState) int64 { return 0 }
