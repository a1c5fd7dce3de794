package sandbox

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// The limits that no setting changes.
const (
	maxTasks       = 256 // processes and threads
	maxFiles       = 10_000
	maxDepth       = 32 // folders within folders
	maxOutputBytes = 16 << 20
)

const watchPeriod = 50 * time.Millisecond

// A limit is the name of one that a script has hit, or "" for none.
type limit string

func (l limit) Error() string { return string(l) }

// A watcher measures a whole run. The kernel's own limits count each process
// or file apart, and cgroups are not given to ordinary users.
type watcher struct {
	settings Settings
	group    processGroup
	home     folder
}

// start calls stop with the first limit that the run passes, until the function that it returns is called.
func (w watcher) start(stop func(error)) (stopWatching func()) {
	timer := time.AfterFunc(w.settings.Timeout, func() { stop(limit(fmt.Sprint("time limit of ", w.settings.Timeout))) })
	done := make(chan struct{})
	var checks sync.WaitGroup
	// Each check has its own goroutine, so that a large folder does not delay the look at memory.
	for _, check := range []func() limit{w.checkProcesses, w.checkDisk} {
		checks.Go(func() {
			for {
				select {
				case <-done:
					return
				case <-time.After(watchPeriod):
				}
				if hit := check(); hit != "" {
					stop(hit)
					return
				}
			}
		})
	}
	return func() {
		timer.Stop()
		close(done)
		checks.Wait()
	}
}

func (w watcher) checkProcesses() limit {
	tasks, memory := w.group.usage()
	switch {
	case tasks > maxTasks:
		return limit(fmt.Sprintf("limit of %d processes and threads", maxTasks))
	case memory > int64(w.settings.MemoryMB)<<20:
		return w.memoryLimit()
	}
	return ""
}

func (w watcher) memoryLimit() limit {
	return limit(fmt.Sprintf("memory limit of %d MB", w.settings.MemoryMB))
}

// saysOutOfMemory recognises the words of a program that asked for too much at once, and so never held it.
func saysOutOfMemory(output string) bool {
	signs := []string{"MemoryError", "annot allocate", "out of memory", "bad_alloc", "allocation failed"}
	return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(output, sign) })
}

func (w watcher) checkDisk() (hit limit) {
	var files, size int64
	w.home.walk(".", func(path string, info fs.FileInfo) bool {
		const block = 4096 // what even a small file takes
		files++
		size += (info.Size() + block - 1) / block * block
		switch {
		case size >= int64(w.settings.DiskMB)<<20:
			hit = limit(fmt.Sprintf("disk limit of %d MB", w.settings.DiskMB))
		case files > maxFiles:
			hit = limit(fmt.Sprintf("limit of %d files", maxFiles))
		case strings.Count(path, "/") > maxDepth:
			hit = limit(fmt.Sprintf("limit of %d nested folders", maxDepth))
		}
		return hit == ""
	})
	return hit
}

// A processGroup holds every process of a run, because none may leave it.
type processGroup int

// kill returns once the group's processes can do nothing more. The kernel signals a group
// as one step, so none escapes by forking.
func (g processGroup) kill() {
	for unix.Kill(-int(g), unix.SIGKILL) == nil {
		if tasks, _ := g.usage(); tasks == 0 {
			return // the rest have ended, and wait for init to notice
		}
		time.Sleep(time.Millisecond)
	}
}

// usage counts the group's live threads, and the bytes of memory that they have written to.
func (g processGroup) usage() (tasks, memory int64) {
	entries, _ := os.ReadDir("/proc") // the probe has shown that it can be read
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		if group, err := unix.Getpgid(pid); err != nil || group != int(g) {
			continue
		}
		threads, held := processUsage(pid)
		tasks += threads
		memory += held
	}
	return tasks, memory
}

// processUsage asks a thread that is alive, since a process can outlive its first.
func processUsage(pid int) (threads, memory int64) {
	tasks, _ := os.ReadDir(fmt.Sprintf("/proc/%d/task", pid)) // none if it has just ended
	for _, task := range tasks {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/task/%s/status", pid, task.Name()))
		if isAlive := bytes.Contains(status, []byte("\nRssAnon:")); isAlive {
			kilobytes := field(status, "RssAnon") + field(status, "RssShmem") + field(status, "VmSwap") + field(status, "VmPTE")
			return int64(len(tasks)), kilobytes << 10
		}
	}
	return 0, 0
}

// field returns a number from a status file in /proc, or 0 if it has none of that name.
func field(status []byte, name string) (n int64) {
	_, value, _ := bytes.Cut(status, []byte("\n"+name+":"))
	_, _ = fmt.Fscan(bytes.NewReader(value), &n)
	return n
}
