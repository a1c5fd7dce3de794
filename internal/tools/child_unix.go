//go:build unix

package tools

import (
	"os/exec"
	"syscall"
)

// isolate gives cmd a session of its own, so that it has no terminal to prompt
// on and cancelling it reaches its children.
func isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
