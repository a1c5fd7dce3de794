//go:build !unix

package tools

import "os/exec"

// isolate does nothing where there are no process groups: cancelling ends only cmd itself.
func isolate(*exec.Cmd) {}
