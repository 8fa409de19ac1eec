package testcluster

import (
	"os/exec"
	"syscall"
)

// endWithParent keeps a test that times out, and so skips its clean-up, from leaving servers behind.
func endWithParent(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
}
