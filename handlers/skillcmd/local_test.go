package skillcmd

import "testing"

func TestPathsAreToldFromLinks(t *testing.T) {
	for arg, want := range map[string]bool{
		"dir/missing.zip": true, "dir/SKILL.md": true, "./missing": true,
		"owner/repo": false, "git.test/x.zip": false, "https://git.test/x.zip": false,
	} {
		if got := isLocal(arg); got != want {
			t.Errorf("isLocal(%q) = %v", arg, got)
		}
	}
}
