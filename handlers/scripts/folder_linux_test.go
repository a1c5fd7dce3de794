package scripts_test

import (
	"strings"
	"testing"
	"time"

	"github.com/weft/weft/internal/sim/modelsim"
	"github.com/weft/weft/internal/testkit/convtest"
	"github.com/weft/weft/internal/testkit/githost"
	"github.com/weft/weft/store"
)

func TestAThreadsFilesOutlastARestartUntilItIsForgotten(t *testing.T) {
	t.Parallel()
	convtest.Engines(t, options(t, nil), func(t *testing.T, started *convtest.World) {
		w := ready(t, started)
		th := w.thread(file("in.bin", "\x00\xffshared"))
		w.has(w.run(th, "mkdir d; tail -c 6 in.bin > d/a; cp d/a copy; : > empty; echo gone > b"), `"d/a" (6 bytes)`, "!in.bin")
		w.has(w.run(th, "rm b copy"), `Removed: "b", "copy"`)
		w.Restart()
		ready(t, started)
		w.has(w.run(th, "cat d/a; echo; echo *"), "shared\nd empty in.bin\n")
		w.has(w.run(w.thread(), "ls"), "It printed nothing")

		records := w.stored()
		if len(records) != 2 {
			t.Errorf("%d records, want the listing and one file", len(records))
		}
		for _, r := range records {
			if days := time.Until(r.Expires).Hours() / 24; days < 6.9 || days > 7.1 {
				t.Errorf("%s is kept for %.1f days", r.Key, days)
			}
		}
		w.Ben.Reply(th, "@weft forget")
		w.Idle()
		if left := w.stored(); len(left) > 0 {
			t.Errorf("forget left %s", left[0].Key)
		}
	})
}

func TestTheNewestFileOfANameHasIt(t *testing.T) {
	t.Parallel()
	w := start(t, options(t, nil))
	th := w.thread(file("a.csv", "first"), file("../x/y", "odd"), file(strings.Repeat("长", 100)+".txt", "long"))
	w.has(w.run(th, "cat .._x_y 长*.txt; printf posted > a.csv", "a.csv"), "oddlong")
	w.run(th, "printf edited > a.csv")

	// An edit makes weft read the thread again, and find its own older upload there.
	if err := w.Slack.Edit(th.TS, "hello"); err != nil {
		t.Fatal(err)
	}
	w.Idle()
	w.has(w.run(th, "cat a.csv"), "edited")

	word := w.teach(call("cat a.csv *-a.csv"))
	w.Ben.Reply(th, "@weft "+word, file("a.csv", "second"))
	w.has(w.told(word), "secondfirst", "another name here")
}

func TestARetryIsToldThatASharedFileWasChanged(t *testing.T) {
	t.Parallel()
	opts := options(t, nil)
	opts.Rules = []modelsim.Rule{{After: "run_script", Times: 1, Reply: modelsim.Reply{Status: 400, Error: "no"}}}
	w := start(t, opts)
	word := w.teach(call("read -r n < price; echo $((n * 2)) | tee price"))
	th := w.Ben.Say("@weft "+word, file("price", "100"))
	w.Ben.ClickOn(th.Expect("[Retry]"), "Retry")
	w.has(w.told(word), "400", `an earlier run had changed; delete one, and the next run has it as shared: "price"`)

	w.run(th, "rm price")
	w.has(w.run(th, "cat price"), "100", "!earlier run")
}

func TestAFileThatCannotBeHadIsNamed(t *testing.T) {
	t.Parallel()
	w := start(t, options(t, nil))
	th := w.thread(file("huge.bin", strings.Repeat("x", 65<<20)), file("small", "fine"))
	w.has(w.run(th, "cat small; echo 1 > old"), "fine", `"huge.bin": it would pass the input limit of 64 MB`)

	expire := store.Delete(w.stored()[0].Key)
	if err := store.Apply(t.Context(), w.Store, expire); err != nil {
		t.Fatal(err)
	}
	w.has(w.run(th, "echo *"), "\nsmall\n", `expired: "old"`)
}

func TestWhatIsPastALimitIsPostedButNotKept(t *testing.T) {
	t.Parallel()
	w := start(t, options(t, map[string]string{"SCRIPT_STORE_MB": "22"}))
	first, second := w.thread(), w.thread()
	w.has(w.run(first, "head -c 19M /dev/zero > a"), "!Not kept")
	w.has(w.run(first, "head -c 2M /dev/zero > b; echo > c", "b"), `a thread's limit of 20 MB and 1000 files: "b"`)
	if posted := uploads(first); len(posted) != 1 || len(posted[0].Data) != 2<<20 {
		t.Errorf("%d files were posted, want b", len(posted))
	}
	w.has(w.run(second, "head -c 4M /dev/zero > d"), `22 MB for all threads (SCRIPT_STORE_MB): "d"`)
	w.has(w.run(first, "echo *; rm a"), "\na c\n")
	w.has(w.run(second, "head -c 4M /dev/zero > d"), "!Not kept")
}

func TestParallelCallsLoseNoWrite(t *testing.T) {
	t.Parallel()
	opts := options(t, nil)
	appendLine := call("echo line >> log")
	opts.Rules = []modelsim.Rule{
		{Last: "three at once", Times: 1, Reply: modelsim.Reply{Calls: []modelsim.Call{appendLine, appendLine, appendLine}}},
		{After: "run_script", Times: 1, Reply: modelsim.Say("Appended.")},
	}
	w := start(t, opts)
	th := w.Ben.Say("@weft three at once")
	th.Expect("Appended.")
	w.has(w.run(th, "wc -l log"), "3 log")
}

func TestLoadedSkillsAreInTheFolder(t *testing.T) {
	t.Parallel()
	opts := options(t, nil)
	opts.Files = map[string]string{
		"skills/greet/SKILL.md":      githost.Skill("greet", "Greets.", "Run {baseDir}/scripts/hi.sh."),
		"skills/greet/scripts/hi.sh": "#!/bin/bash\necho hello from a skill",
		"skills/other/SKILL.md":      githost.Skill("other", "Is not loaded.", "Nothing."),
	}
	w := start(t, opts)
	word := w.teach(modelsim.NewCall("load_skill", `{"skill_name":"greet"}`), call("cd skills; echo *; greet/scripts/hi.sh"))
	th := w.Ben.Say("@weft " + word)
	w.has(w.told(word), "Run skills/greet/scripts/hi.sh", "\ngreet\nhello from a skill")

	w.Ana.Slash("/skill disable greet")
	w.Idle()
	w.has(w.run(th, "skills/greet/scripts/hi.sh"), "No such file")
}

func TestASkillThatAScriptNamesIsInTheFolder(t *testing.T) {
	t.Parallel()
	opts := options(t, nil)
	opts.Files = map[string]string{
		"skills/d3.js/SKILL.md": githost.Skill("d3.js", "Draws.", "Run {baseDir}/draw.sh."),
		"skills/d3.js/draw.sh":  "echo drawn",
	}
	w := start(t, opts)
	w.has(w.run(w.thread(), "skills/d3.js/draw.sh"), "drawn")
}
