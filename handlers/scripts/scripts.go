// Package scripts gives agents run_script, and each thread a working folder that
// outlasts a run. A run starts from three sources: what earlier runs wrote, the
// loaded skills, and the files that were shared in the thread. Only the first is stored.
//
// The package owns these records:
//
//	scripts/folder/<channel>/<thread>        the paths that runs have written, with their hashes
//	scripts/file/<channel>/<thread>/<hash>   the content of one, for 7 days
package scripts

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"sync"

	"github.com/weft/weft/bot"
	"github.com/weft/weft/bot/slackapi"
	"github.com/weft/weft/handlers"
	"github.com/weft/weft/internal/agent"
	"github.com/weft/weft/internal/sandbox"
	"github.com/weft/weft/internal/tools/script"
	"github.com/weft/weft/skills"
	"github.com/weft/weft/store"
)

const description = "Run bash, offline, in a folder that keeps this thread's files, with loaded skills in skills/. " +
	"Use it to calculate and to make files. You see the pictures it writes. Has only: %s."

// Options are what the feature is made of.
type Options struct {
	Sandbox *sandbox.Sandbox
	Skills  *skills.Catalog
	Log     *slog.Logger
	// QuotaMB is what the folders of all threads may take in the store.
	QuotaMB int
	// Download writes a shared file to w, unless it is larger than limit.
	Download func(ctx context.Context, b *bot.Bot, f slackapi.File, w io.Writer, limit int) error
}

type feature struct{ Options }

// New returns run_script, which is offered once the sandbox has proved its confinement.
func New(opts Options) handlers.Feature {
	f := feature{opts}
	return handlers.Feature{
		Name: "scripts", Tools: f.tools, ExpertTools: f.tools, Context: nameFolder, Forget: forget, Run: f.probe,
	}
}

func (f feature) probe(ctx context.Context) error {
	f.Sandbox.ProbeUntilReady(ctx, func(err error) {
		if err != nil {
			f.Log.Info("scripts cannot run", "reason", err)
			return
		}
		inventory, _ := f.Sandbox.Inventory()
		f.Log.Info("scripts can run", "place", inventory.Place, "tools", inventory.Summary())
	})
	return nil
}

type input struct {
	Script string   `json:"script"`
	Attach []string `json:"attach,omitempty" jsonschema:"paths to post with your answer; a later run may attach a newer version"`
}

func (f feature) tools(r *handlers.Request) []agent.Tool {
	inventory, err := f.Sandbox.Inventory()
	if err != nil {
		return nil
	}
	run := func(ctx context.Context, in input) (agent.Result, error) {
		defer r.Reply().AddStatus(msgRunning.In(r.Lang()))()

		// Each run starts from what the one before it left.
		folderLock := perRequest[sync.Mutex](r, "scripts/lock")
		folderLock.Lock()
		defer folderLock.Unlock()

		// The result is saved with the files, so that no crash makes a script change them twice.
		return bot.Transact(ctx, r.Turn, "script/"+agent.CallKey(ctx), func() (agent.Result, []store.Write, error) {
			return f.run(ctx, r, in)
		})
	}
	return []agent.Tool{agent.NewTool(script.ToolName, agent.RunsCode, fmt.Sprintf(description, inventory.Summary()), run)}
}

// run returns what a script did, and the writes that keep its files.
func (f feature) run(ctx context.Context, r *handlers.Request, in input) (agent.Result, []store.Write, error) {
	kept, err := openFolder(ctx, r)
	if err != nil {
		return agent.Result{}, nil, err
	}
	start, release, err := f.gather(ctx, r, kept, in.Script)
	if err != nil {
		return agent.Result{}, nil, err
	}
	defer release()

	job := sandbox.Job{Script: in.Script, Files: start.files, Wanted: cleanPaths(in.Attach), Owner: r.User().ID}
	result, err := f.Sandbox.Run(ctx, job)
	if err != nil {
		return agent.Result{}, nil, err
	}
	writes, notKept, err := kept.apply(ctx, result, f.QuotaMB)
	if err != nil {
		return agent.Result{}, nil, err
	}
	return report(job, result, append(start.notes, notKept...)), writes, nil
}

// perRequest returns the one T that a request has under key.
func perRequest[T any](r *handlers.Request, key string) *T {
	v, _ := handlers.Cached(r, key, func() (*T, error) { return new(T), nil })
	return v
}
