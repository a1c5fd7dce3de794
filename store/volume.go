package store

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// requireVolume refuses a folder whose contents would go with the container.
func requireVolume(dir string) error {
	mounts, err := os.ReadFile("/proc/self/mounts")
	if err != nil {
		return fmt.Errorf("REQUIRE_VOLUME works only on Linux: %w", err)
	}
	if !onVolume(dir, string(mounts)) {
		return fmt.Errorf("%s (DATA_DIR) would be lost with this container: mount a volume there (docker run -v weft:%[1]s), or set REDIS_URL", dir)
	}
	return nil
}

// onVolume reports whether the mount that holds dir is neither the root nor in memory.
func onVolume(dir, mounts string) bool {
	point, kind := "/", ""
	for line := range strings.Lines(mounts) {
		fields := strings.Fields(line) // device, mount point, type, ...
		if len(fields) < 3 {
			continue
		}
		// Of two mounts on one point, the later hides the earlier.
		at := strings.ReplaceAll(fields[1], `\040`, " ")
		if rest, err := filepath.Rel(at, dir); err == nil && filepath.IsLocal(rest) && len(at) >= len(point) {
			point, kind = at, fields[2]
		}
	}
	return point != "/" && kind != "tmpfs" && kind != "ramfs"
}
