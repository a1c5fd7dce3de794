package experts

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"
	"sync"
	"time"
)

const maxFolderFiles, maxFolderDepth = 5000, 8

// A Problem is a file that was left out.
type Problem struct {
	Path string
	Err  error
}

// A file is an entry of a folder, as of one look at it.
type file struct {
	name     string // slash-separated, from the folder
	size     int64
	modified time.Time
}

// list returns the files under dir, to the given depth, without hidden ones. It
// follows links, which is how Kubernetes mounts files. A missing folder is empty.
func list(dir string, depth int) (files []file, _ error) {
	if dir == "" {
		return nil, nil
	}
	fsys, visited := os.DirFS(dir), 0
	var walk func(folder string, depth int) error
	walk = func(folder string, depth int) error {
		entries, err := fs.ReadDir(fsys, folder)
		for _, entry := range entries {
			if visited++; visited > maxFolderFiles {
				return fmt.Errorf("more than %d files; the rest are left out", maxFolderFiles)
			}
			name := path.Join(folder, entry.Name())
			switch info, statErr := fs.Stat(fsys, name); {
			case strings.HasPrefix(entry.Name(), "."):
			case statErr != nil:
				files = append(files, file{name: name}) // reading it will say why
			case info.Mode().IsRegular():
				files = append(files, file{name, info.Size(), info.ModTime()})
			case info.IsDir() && depth > 1:
				if walkErr := walk(name, depth-1); err == nil {
					err = walkErr
				}
			}
		}
		return err
	}
	err := walk(".", depth)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return files, err
}

// A derived value is built from a folder, and built again when the folder changes.
type derived[T any] struct {
	dir   string
	depth int
	build func(files []file, listing error) *T

	mu    sync.Mutex
	stamp string
	value *T
}

func (d *derived[T]) get() *T {
	files, err := list(d.dir, d.depth)
	stamp := fmt.Sprint(files, err)
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.value == nil || stamp != d.stamp {
		d.value, d.stamp = d.build(files, err), stamp
	}
	return d.value
}

// forget makes the next get build the value, for a change that left sizes and times as they were.
func (d *derived[T]) forget() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.value = nil
}

// String tells apart two versions of a file.
func (f file) String() string { return fmt.Sprint(f.name, " ", f.size, " ", f.modified.UnixNano()) }
