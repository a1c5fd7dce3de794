package store

import "testing"

func TestOnVolume(t *testing.T) {
	t.Parallel()
	const mounts = `overlay / overlay rw 0 0
/dev/sda1 /data ext4 rw 0 0
tmpfs /data/memory tmpfs rw 0 0
/dev/sda1 /my\040disk ext4 rw 0 0
`
	for dir, want := range map[string]bool{"/data": true, "/data/weft": true, "/my disk": true, "/database": false, "/data/memory/weft": false, "/": false} {
		if got := onVolume(dir, mounts); got != want {
			t.Errorf("onVolume(%q) = %v, want %v", dir, got, want)
		}
	}
}
