package scripts_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/weft/weft/internal/experts"
	"github.com/weft/weft/internal/sim/modelsim"
	"github.com/weft/weft/internal/sim/slacksim"
	"github.com/weft/weft/internal/testkit/convtest"
	"github.com/weft/weft/internal/testkit/githost"
	"github.com/weft/weft/internal/testkit/need"
)

// A pause is a command that holds a script until the test ends it. No other process has its command line.
type pause string

func newPause() pause { return pause(fmt.Sprint("sleep 600.", rand.Int64())) }

// pid is 0 unless a script is at the pause.
func (p pause) pid() int {
	paths, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, path := range paths {
		if line, _ := os.ReadFile(path); strings.ReplaceAll(string(line), "\x00", " ") == string(p)+" " {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
			return pid
		}
	}
	return 0
}

func (w world) reach(p pause) (pid int) {
	w.t.Helper()
	w.Until("a script to pause", func() bool {
		pid = p.pid()
		return pid != 0
	})
	return pid
}

func inBothPlaces(t *testing.T, test func(*testing.T, world)) {
	t.Helper()
	t.Run("bubblewrap", func(t *testing.T) { test(t, start(t, options(t, nil))) })
	t.Run("runner", func(t *testing.T) { test(t, start(t, options(t, startRunner(t)))) })
}

func TestOnlyRegularFilesOfTheFolderAreAttached(t *testing.T) {
	t.Parallel()
	w := start(t, options(t, nil))
	th := w.thread(file("given", "as shared"))
	got := w.run(th, "mkdir d; printf made > d/out.bin; ln -s /bin/bash link; mkfifo pipe; : > empty; echo x > ../outside",
		"./d/out.bin", "/tmp/work/d/out.bin", "given", "link", "pipe", "d", "empty", "../outside", "/bin/bash")
	w.wantUploads(th, "out.bin=made", "given=as shared")
	for _, name := range []string{"link", "pipe", "d", "empty", "../outside", "/bin/bash"} {
		w.has(got, fmt.Sprintf("NOT attached: %q", name))
	}
}

func TestNoStaleOrHalfWrittenFileIsAttached(t *testing.T) {
	t.Parallel()
	w := start(t, options(t, nil))
	th := w.thread()
	word := w.teach(call("printf draft > out", "out"), call("printf final > out", "out"))
	w.Ben.Reply(th, word)
	w.told(word)
	w.has(w.run(th, "echo oops >&2; exit 3", "out"), "Exit status 3", "oops", "failed without changing it")
	w.has(w.run(th, "printf half > out; yes", "out"), "hit the output limit of 16 MB", "did not finish")
	w.wantUploads(th, "out=final")
}

func TestALogThatSpeaksOfMemoryIsNoLimit(t *testing.T) {
	t.Parallel()
	w := start(t, options(t, nil))
	th := w.thread(file("app.log", "java.lang.OutOfMemoryError\n"))
	got := w.run(th, "grep Error app.log | tee errors; grep FATAL app.log", "errors")
	w.has(got, "Exit status 1.", "!The script hit", "If the script itself was refused memory", "memory limit of 1024 MB")
	w.wantUploads(th, "errors=java.lang.OutOfMemoryError\n")
}

func TestStopEndsARunningScript(t *testing.T) {
	t.Parallel()
	inBothPlaces(t, func(t *testing.T, w world) {
		p := newPause()
		th := w.Ben.Say("@weft " + w.teach(call("echo x > out; "+string(p), "out")))
		w.reach(p)
		w.Ben.ClickOn(th.Expect("Running a script", "[Stop]"), "Stop")
		w.has(th.Replies().Content(), "Stopped by ben", "!Running")
		w.Until("the script to end", func() bool { return p.pid() == 0 })
		w.wantUploads(th)
		w.has(w.run(th, "ls"), "It printed nothing")
	})
}

func TestAKillInMidRunGivesOneAnswerAndOneUpload(t *testing.T) {
	t.Parallel()
	inBothPlaces(t, func(t *testing.T, w world) {
		p := newPause()
		word := w.teach(call("printf a >> log"), call("printf b >> log; "+string(p)+"; printf c >> log", "log"))
		th := w.Ben.Say("@weft " + word)
		first := w.reach(p)
		w.Restart()
		w.Until("the script to run again", func() bool { return p.pid() != first && p.pid() != 0 })
		if err := syscall.Kill(w.reach(p), syscall.SIGTERM); err != nil {
			t.Fatal(err)
		}
		w.told(word)
		w.wantUploads(th, "log=abc")
		if replies := th.Replies(); len(replies) != 2 {
			t.Errorf("want an answer and a file, got:\n%s", replies.Content())
		}
	})
}

func TestEvidenceShowsEachScriptAndItsOutput(t *testing.T) {
	t.Parallel()
	w := start(t, options(t, nil))
	long := strings.Repeat("# a long comment\n", 3000)
	word := w.teach(call("n=6\necho \"$((n*7))\""), call(long+"echo $((1000+1))"))
	w.Ben.Say("@weft " + word)
	w.told(word)
	w.Chen.Click("Evidence")
	w.has(w.Chen.Private().Content(), "n=6\necho \"$((n*7))\"", "Exit status 0.\n42", "1001")
}

func TestWhoHasTheTool(t *testing.T) {
	t.Parallel()
	opts := options(t, nil)
	opts.Files = map[string]string{
		"experts/analyst.md":   "---\nduties: Sums.\ntools: [run_script, host_facts]\nskills: sums\n---\n",
		"skills/sums/SKILL.md": githost.Skill("sums", "Adds.", "Run {baseDir}/add.sh."),
		"skills/sums/add.sh":   "printf $((40+2)) > sum",
	}
	dispatch := func(expert string) modelsim.Reply {
		return modelsim.Use(experts.DispatchTool, map[string]any{"targetExpertId": expert, "task": "add", "final": true})
	}
	opts.Rules = []modelsim.Rule{
		{After: "run_script", Reply: modelsim.Say("Added.")},
		{System: "You are the", Tool: "run_script", Reply: modelsim.Reply{Calls: []modelsim.Call{call("skills/sums/add.sh", "sum")}}},
		{System: "You are the", Reply: modelsim.Say("I have no scripts.")},
		{Asked: "is an alert", Tool: "run_script", Reply: modelsim.Say("Triage has scripts.")},
		{Asked: "ask qa", Reply: dispatch("qa")},
		{Reply: dispatch("analyst")},
	}
	w := start(t, opts)
	w.wantUploads(w.Ben.Say("@weft add"), "sum=42")
	w.Ben.Say("@weft ask qa").Expect("I have no scripts.")

	monitor := w.Add(slacksim.User{Name: "monitor", BotID: "BMONITOR"})
	w.Ben.Say("@weft watch alerts from @monitor").Expect("each new alert")
	monitor.Say("Disk full").Expect("I have no scripts.")
}

// withSkill serves a repository whose skill needs a library that nobody has.
func withSkill(t *testing.T, env map[string]string) map[string]string {
	t.Helper()
	host := githost.New(t)
	host.Push("o/r", "master", githost.Files{
		"cells/SKILL.md":       githost.Skill("cells", "Counts cells.", "Run it."),
		"cells/scripts/run.py": "import os, no_such_library",
	})
	env["GITHUB_SERVER_URL"] = host.URL
	return env
}

func TestMissingImportsAreNamed(t *testing.T) {
	t.Parallel()
	need.Program(t, toolsPython, "/usr/bin/python3")
	w := start(t, options(t, withSkill(t, map[string]string{})))
	w.Ana.Say("@weft skill install o/r").Expect("1 installed", "`cells`: `no_such_library`")
	w.Ben.Say("@weft skill show cells").Expect("must install: `no_such_library`")
}

func TestWithoutConfinementThereIsNoToolAndTheFixIsGiven(t *testing.T) {
	t.Parallel()
	env := withSkill(t, startRunner(t))
	env["RUNNER_SECRET"] = "not the runner's secret"
	opts := options(t, env)
	opts.Files = map[string]string{"experts/analyst.md": "---\nduties: Sums.\ntools: run_script\n---\n"}
	w := world{convtest.Start(t, opts), t}
	const fix = "Give both the same"
	w.Ana.Say("@weft skill install o/r").Expect("cannot run", fix)
	w.Ben.Say("@weft skill show cells").Expect("cannot run", fix)
	w.Ben.Slash("/weft experts")
	w.Ben.Told("analyst", fix)

	w.thread()
	if r := w.Model.Requests()[0]; r.Offers("run_script") || strings.Contains(r.System, "table-analysis") {
		t.Errorf("the model was offered %q and told:\n%s", r.Tools, r.System)
	}
}

func TestTheThreadOfAScheduledRunHasItsFiles(t *testing.T) {
	t.Parallel()
	w := start(t, options(t, nil))
	run := w.teach(call("printf report > out; printf notes > kept", "out"))
	plan := w.teach(modelsim.NewCall("schedule_task", map[string]string{"cron": "@daily", "prompt": run}))
	w.Ben.ClickOn(w.Ben.Say("@weft "+plan).Expect("Schedule this request"), "Schedule")
	w.Expect("is set")
	w.Idle()
	w.Advance(24 * time.Hour)
	th := w.Thread(w.Expect("Done " + run))
	w.wantUploads(th, "out=report")
	w.has(w.run(th, "cat kept"), "notes")

	w.Ben.Reply(th, "@weft forget")
	w.Idle()
	if left := w.stored(); len(left) > 0 {
		t.Errorf("forget left %s", left[0].Key)
	}
}

func sawPictures(r modelsim.Request) bool {
	return slices.ContainsFunc(r.Messages, func(m modelsim.Message) bool { return m.Images > 0 })
}
