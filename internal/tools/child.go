package tools

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"time"
)

// child prepares a program that sees none of weft's environment but the basics
// and the variables named, and that ends with ctx, along with its own children.
func child(ctx context.Context, argv, variables []string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Env = []string{} // nil would mean everything
	for _, name := range slices.Concat([]string{"PATH", "HOME", "LANG", "TZ", "TMPDIR"}, variables) {
		if value, ok := os.LookupEnv(name); ok {
			cmd.Env = append(cmd.Env, name+"="+value)
		}
	}
	cmd.WaitDelay = time.Second
	isolate(cmd)
	return cmd
}
