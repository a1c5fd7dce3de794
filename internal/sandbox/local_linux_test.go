package sandbox

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

// uniqueSleep returns a command that no other process has.
func uniqueSleep() string { return fmt.Sprint("sleep 600.", rand.Int64()) }

// findProcess returns the id of the process with a command line, or 0.
func findProcess(command string) int {
	for _, path := range must(filepath.Glob("/proc/[0-9]*/cmdline")) {
		if line, _ := os.ReadFile(path); strings.ReplaceAll(string(line), "\x00", " ") == command+" " {
			return must(strconv.Atoi(filepath.Base(filepath.Dir(path))))
		}
	}
	return 0
}

func awaitProcess(t *testing.T, command string) int {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if pid := findProcess(command); pid != 0 {
			return pid
		}
	}
	t.Fatal("no process runs", command)
	return 0
}

func TestFilesGoInAndChangesComeOut(t *testing.T) {
	everywhere(t, func(t *testing.T, l *local) {
		got := mustRun(t, l, `
			./tools/greet; echo oops > /dev/stderr
			echo -n two > edited; echo -n same > rewritten; rm removed
			mkdir -p out/深; echo -n new > out/深/a\ b; mv moved out/; chmod 0 out/moved out/深
			echo scratch > "$TMPDIR/temporary"
			ln -s /etc/ld.so.cache link; ln -s out folder-link; mkfifo pipe
			exit 3`,
			File{"tools/greet", []byte("#!/bin/sh\necho hello")}, File{"edited", []byte("one")},
			File{"rewritten", []byte("same")}, File{"removed", nil}, File{"moved", []byte("m")})
		want := Result{
			Status:  3,
			Output:  "hello\noops\n",
			Changed: []File{{"out/moved", []byte("m")}, {"edited", []byte("two")}, {"out/深/a b", []byte("new")}},
			Removed: []string{"moved", "removed"},
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
	})
}

func TestAWorkingFolderThatBecameALinkGivesNothing(t *testing.T) {
	everywhere(t, func(t *testing.T, l *local) {
		if got := mustRun(t, l, `cd ..; rmdir work; ln -s /usr/share work`); got.Status != 0 || got.Changed != nil {
			t.Errorf("got %+v", got)
		}
	})
}

func TestNoFileIsWrittenOutsideTheWorkingFolder(t *testing.T) {
	everywhere(t, func(t *testing.T, l *local) {
		if _, err := l.run(t.Context(), Job{Files: []File{{"../script.sh", nil}}}); !errors.Is(err, os.ErrInvalid) {
			t.Errorf("got %v", err)
		}
	})
}

func TestWantedFilesComeFirstWhenNotAllFit(t *testing.T) {
	t.Parallel()
	job := Job{Script: "truncate -s 15M wanted; truncate -s 10M other; echo > small", Wanted: []string{"wanted"}}
	got := must(newLocal(testSettings(), "").run(t.Context(), job))
	if len(got.Changed) != 2 || got.Changed[0].Path != "wanted" || !cmp.Equal(got.TooLarge, []string{"other"}) {
		t.Errorf("%d changed, and too large: %q", len(got.Changed), got.TooLarge)
	}
}

func TestEachLimitIsNamed(t *testing.T) {
	// Each of these three stays within the limit alone.
	hold := `python3 -c 'import time; held = b"x" * (30 << 20); time.sleep(600)' & `
	scripts := map[string][]string{
		"memory limit of 64 MB":              {hold + hold + hold + "wait"},
		"disk limit of 4 MB":                 {"cat /dev/zero > big", `for i in {1..5}; do head -c 1M /dev/zero > ~/$i; done`},
		"limit of 32 nested folders":         {`mkdir -p $(printf 'd/%.0s' {1..40}); chmod 0 d`},
		"output limit of 16 MB":              {"yes"},
		"limit of 256 processes and threads": {pythonScript("import threading, time", "threading.stack_size(1 << 16)", "for _ in range(300): threading.Thread(target=time.sleep, args=[600]).start()")},
	}
	everywhere(t, func(t *testing.T, l *local) {
		needPython(t)
		l.settings.MemoryMB, l.settings.DiskMB = 64, 4
		for want, scripts := range scripts {
			for _, script := range scripts {
				if got := mustRun(t, l, script); got.Limit != want || len(got.Output) > outputHead+outputTail+100 {
					t.Errorf("%s: hit %q, want %q; it printed %.200q", script, got.Limit, want, got.Output)
				}
			}
		}
		if got := mustRun(t, l, `python3 -c 'b"x" * (1 << 30)'`); got.MemoryLimit != "memory limit of 64 MB" {
			t.Errorf("got %+v", got)
		}
		l.settings.Timeout = 100 * time.Millisecond
		if got := mustRun(t, l, "trap '' TERM; sleep 600"); got.Limit != "time limit of 100ms" || got.Status == 0 {
			t.Errorf("got %+v", got)
		}
	})
}

func TestTooManyFilesAreALimit(t *testing.T) {
	t.Parallel()
	if got := mustRun(t, newLocal(testSettings(), ""), "touch {0..10000}"); got.Limit != "limit of 10000 files" {
		t.Errorf("hit %q", got.Limit)
	}
}

func TestNothingIsLeftBehind(t *testing.T) {
	everywhere(t, func(t *testing.T, l *local) {
		marker := uniqueSleep()
		got := mustRun(t, l, fmt.Sprintf(`mkfifo started; (trap '' TERM HUP; echo > started; exec %s) &
			read < started; setsid %[1]s 2>/dev/null
			mkdir -p locked/in; chmod 0 locked/in locked; echo -n $HOME`, marker))
		if pid := findProcess(marker); pid != 0 {
			t.Errorf("process %d is still there", pid)
		}
		if _, err := os.Stat(got.Output); l.bubblewrap == "" && !errors.Is(err, os.ErrNotExist) {
			t.Errorf("%s: %v", got.Output, err)
		}
	})
}

func TestTheTimeoutProgramEndsOnlyItsCommand(t *testing.T) {
	t.Parallel()
	if got := mustRun(t, newLocal(testSettings(), ""), "timeout 0.01 sleep 600; echo $?"); got.Output != "124\n" {
		t.Errorf("got %+v", got)
	}
}
