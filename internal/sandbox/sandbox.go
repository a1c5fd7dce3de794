// Package sandbox runs shell scripts that nobody has vetted, with files in and out.
//
// Every script runs under the same inner layer. weft executes itself, gives up
// root, restricts itself with Landlock and seccomp, and becomes the shell. The
// script can then read the system's programs, write its own folder, and open no
// connection. It cannot leave its process group, so the group is what is
// measured against the limits, and what is killed when the run ends.
//
// That layer leaves the names and modes of the same user's files within reach,
// so it is not enough beside the bot's secrets. There it runs inside bubblewrap.
// Otherwise it runs in weft runner, whose container or unit holds no secret.
// There is no unconfined mode: a Sandbox runs nothing until a probe has passed.
package sandbox

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"
)

// The limits on what goes into a run and comes out of it.
const (
	MaxInputBytes  = 64 << 20
	MaxResultBytes = 20 << 20
	MaxResultFiles = 1000
)

// WorkFolder is the name of the folder that a script starts in.
const WorkFolder = "work"

// A Job is a script and what it starts with.
type Job struct {
	Script string
	Files  []File   // its working folder
	Wanted []string // the paths that come first if not every changed file fits in the Result
	Owner  string   // whose job it is; owners take turns
}

// A File is a regular file in the working folder.
type File struct {
	Path string // relative, with slashes
	Data []byte
}

// A Result is what a script did.
type Result struct {
	Status   int      // its exit status, or 128 plus the signal that ended it
	Output   string   // the start and the end of its standard output and error
	Limit    string   // the limit that it hit, such as "time limit of 2m0s"
	Changed  []File   // the files that it made or changed
	TooLarge []string // those that did not fit in Changed
	Removed  []string // the Job's files that are gone

	// MemoryLimit names that limit if the script failed with words that may mean it was refused memory.
	// That is no proof, since it may have printed them from a log.
	MemoryLimit string
}

// A place is where jobs run: this machine, or a runner.
type place interface {
	// probe proves that scripts are confined, and lists what they can use.
	probe(ctx context.Context) (Inventory, error)
	run(ctx context.Context, job Job) (Result, error)
}

const (
	probeTimeout = 30 * time.Second
	// retryPeriod is how often a runner that has not answered yet is asked again.
	retryPeriod = 10 * time.Second
	// firstProbeWait is how long the first requests after start-up wait to learn whether scripts can run.
	firstProbeWait = 5 * time.Second
)

// A Sandbox runs scripts in the place that its settings name. It is safe for concurrent use.
type Sandbox struct {
	place   place
	begun   atomic.Bool // a probe has been started
	probing sync.Once
	probed  chan struct{} // closed when the first probe has ended, or has taken firstProbeWait

	mu        sync.Mutex
	inventory Inventory
	problem   error
}

// New returns the bot's sandbox, which runs nothing until Probe has passed.
func New(s Settings) *Sandbox {
	switch {
	case !s.Enabled:
		return newSandbox(nowhere{msgTurnedOff.Err()})
	case s.RunnerURL != "":
		return newSandbox(newRemote(s))
	}
	return newSandbox(inBubblewrap(s))
}

func newSandbox(p place) *Sandbox {
	return &Sandbox{place: p, probed: make(chan struct{}), problem: msgNotProbed.Err()}
}

// Probe finds out whether scripts can run confined. Its error says how to make them.
func (s *Sandbox) Probe(ctx context.Context) error {
	s.begun.Store(true)
	stopWaiting := func() { s.probing.Do(func() { close(s.probed) }) }
	defer stopWaiting()
	defer time.AfterFunc(firstProbeWait, stopWaiting).Stop()

	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	inventory, err := s.place.probe(ctx)

	s.mu.Lock()
	defer s.mu.Unlock()
	s.inventory, s.problem = inventory, err
	return err
}

// ProbeUntilReady is Probe, but keeps asking a runner, which may start later than the bot.
// It calls report with the first outcome, and with a later success.
func (s *Sandbox) ProbeUntilReady(ctx context.Context, report func(error)) {
	err := s.Probe(ctx)
	if ctx.Err() != nil {
		return
	}
	report(err)
	if _, isRunner := s.place.(*remote); !isRunner || err == nil {
		return
	}
	for err != nil {
		select {
		case <-ctx.Done():
			return
		case <-time.After(retryPeriod):
			err = s.Probe(ctx)
		}
	}
	report(nil)
}

// Inventory returns what scripts can use, or why they cannot run. Just after
// start-up it waits briefly for the first probe, which it begins if nobody has.
func (s *Sandbox) Inventory() (Inventory, error) {
	if !s.begun.Swap(true) {
		go func() { _ = s.Probe(context.Background()) }() // its outcome is kept, and it ends within probeTimeout
	}
	<-s.probed
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.inventory, s.problem
}

// Run runs a job, waiting its turn if others are running. A script that fails or
// hits a limit is a Result; an error means that it could not run, or that ctx ended.
func (s *Sandbox) Run(ctx context.Context, job Job) (Result, error) {
	if _, err := s.Inventory(); err != nil {
		return Result{}, err
	}
	if err := job.check(); err != nil {
		return Result{}, err
	}
	return s.place.run(ctx, job)
}

// nowhere is the place of a sandbox that cannot run scripts.
type nowhere struct{ reason error }

func (n nowhere) probe(context.Context) (Inventory, error) { return Inventory{}, n.reason }
func (n nowhere) run(context.Context, Job) (Result, error) { return Result{}, n.reason }

func (j Job) check() error {
	size := len(j.Script)
	for _, f := range j.Files {
		size += len(f.Data)
	}
	if size > MaxInputBytes {
		return errors.New("the script and its files pass the input limit of " + megabytes(MaxInputBytes))
	}
	return nil
}
