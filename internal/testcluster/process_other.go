//go:build !linux

package testcluster

import "os/exec"

// endWithParent does nothing: only Linux can signal a child when its parent dies.
func endWithParent(*exec.Cmd) {}
