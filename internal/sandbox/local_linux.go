package sandbox

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"time"

	"github.com/weft/weft/internal/subprocess"
)

// How much of a script's output is returned.
const (
	outputHead = 4 << 10
	outputTail = 8 << 10
)

// local runs jobs on this machine.
type local struct {
	settings   Settings
	bubblewrap string   // its path, or "" to rely on the container or unit around weft runner
	readable   []string // what scripts may read outside their folder
	maxABI     int      // lets tests use Landlock as an older kernel offers it
	queue      *queue
}

// inContainer returns the place that has only the inner layer of confinement.
func inContainer(s Settings) place { return newLocal(s, "") }

func newLocal(s Settings, bubblewrap string) *local {
	return &local{settings: s, bubblewrap: bubblewrap, readable: readablePaths(s.Tools), queue: newQueue(s.Concurrency)}
}

func (l *local) run(ctx context.Context, job Job) (Result, error) {
	leave, err := l.queue.enter(ctx, job.Owner)
	if err != nil {
		return Result{}, err
	}
	defer leave()

	// The child is killed when the thread that started it ends, so that thread must stay.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()

	home := bubblewrapHome
	if l.bubblewrap == "" {
		if home, err = makeHome(); err != nil {
			return Result{}, err
		}
		defer removeHome(home)
	}
	running, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	c, err := l.start(running, home, stop)
	if err != nil {
		return Result{}, err
	}
	defer c.control.Close()

	result, err := l.supervise(running, c, job, stop)
	if ctx.Err() != nil {
		return Result{}, context.Cause(ctx)
	}
	return result, err
}

// start starts the child, and calls stop if it prints too much.
func (l *local) start(ctx context.Context, home string, stop func(error)) (*child, error) {
	self, err := os.Open("/proc/self/exe")
	if err != nil {
		return nil, err
	}
	defer self.Close()
	control, childsControl, err := socketPair()
	if err != nil {
		return nil, err
	}
	defer childsControl.Close()
	output, childsOutput, err := outputPipe()
	if err != nil {
		control.Close()
		return nil, err
	}
	defer childsOutput.Close()

	c := &child{control: control, output: &subprocess.Output{Head: outputHead, Tail: outputTail}}
	c.drained = make(chan struct{})
	go func() {
		defer close(c.drained)
		defer output.Close()
		if _, err := io.CopyN(c.output, output, maxOutputBytes); err == nil {
			stop(limit("output limit of " + megabytes(maxOutputBytes)))
		}
	}()
	cmd := subprocess.Command{
		Argv:   l.argv(home),
		Env:    []string{"GOMAXPROCS=1", "GOGC=off"}, // for weft's few milliseconds before it becomes the shell
		Stdout: childsOutput,
		Stderr: childsOutput,
		Files:  []*os.File{childsControl, self}, // controlFD and selfFD
		Grace:  time.Millisecond,                // a script has nothing outside to clean up
	}
	if c.process, err = cmd.Start(ctx); err != nil {
		control.Close()
		return nil, err
	}
	return c, nil
}

func (l *local) argv(home string) []string {
	spec, _ := json.Marshal(confinement{ // it has only strings and numbers
		Home:       home,
		Readable:   l.readable,
		Tools:      l.settings.Tools,
		MemoryMB:   l.settings.MemoryMB,
		DiskMB:     l.settings.DiskMB,
		Namespaced: l.bubblewrap != "",
		MaxABI:     l.maxABI,
	})
	argv := append([]string{fmt.Sprint("/proc/self/fd/", selfFD)}, Role.Args(string(spec))...)
	if l.bubblewrap == "" {
		return argv
	}
	return append(l.bubblewrapArgv(), argv...)
}

// supervise gives the child its job and holds it to the limits. When it returns, no process of the run is left.
func (l *local) supervise(ctx context.Context, c *child, job Job, stop func(error)) (Result, error) {
	home, err := c.receiveHome()
	if err != nil {
		stop(err)
		c.wait()
		return Result{}, fmt.Errorf("the confinement did not start: %s", strings.TrimSpace(c.output.String()))
	}
	defer home.Close()
	if err := c.begin(home, job); err != nil {
		stop(err)
		c.wait()
		return Result{}, fmt.Errorf("fill the script's folder: %w", err)
	}

	w := watcher{settings: l.settings, group: processGroup(c.process.ID()), home: home}
	stopWatching := w.start(stop)
	result := Result{Status: c.wait(), Output: c.output.String()}
	stopWatching()

	// A short script can pass a limit between two looks.
	diskLimit := w.checkDisk()
	hit, wasStopped := errors.AsType[limit](context.Cause(ctx))
	switch {
	case wasStopped:
		result.Limit = string(hit)
	case diskLimit != "":
		result.Limit = string(diskLimit)
	case result.Status != 0 && saysOutOfMemory(result.Output):
		result.MemoryLimit = string(w.memoryLimit())
	}
	if diskLimit != "" {
		return result, nil // its files are cut short, or too many to read
	}
	return result, home.collect(job, &result)
}
