package command

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/weft/weft/internal/agent"
	"github.com/weft/weft/internal/configdir"
	"github.com/weft/weft/internal/testkit/property"
	"github.com/weft/weft/internal/testkit/tooltest"
	"github.com/weft/weft/internal/text/redact"
	"github.com/weft/weft/internal/tools"
)

func open(t *testing.T) (_ *tools.Registry, dir string) {
	dir, secrets := t.TempDir(), new(redact.Set)
	return tooltest.Open(t, secrets, New(dir, secrets)), dir
}

const someCommands = `
approvers: [S0ONCALL]
commands:
  say:
    description: Print words.
    argv: [printf, "<%s>", $word, "n=${n}", $$HOME]
    params:
      word: {pattern: ".+"}
      n: {min: 1, max: 5, default: 2}
  environment: {description: Print it., argv: [env], env: [PASSED, PASSED_TOKEN]}
  flood: {description: Count., argv: [seq, 200000]}
  hang: {description: Wait., argv: [sh, -c, "sleep 600 & sleep 600"], timeout: 100ms}
  fail: {description: Fail., argv: [sh, -c, "echo broke >&2; exit 3"]}
  make_file:
    description: Make a file.
    argv: [touch, $path]
    params: {path: {pattern: "/.+"}}
    changes: true
`

func TestCommands(t *testing.T) {
	t.Setenv("SLACK_BOT_TOKEN", "never-passed")
	t.Setenv("PASSED", "plain")
	t.Setenv("PASSED_TOKEN", "hidden-value")
	r, dir := open(t)
	tooltest.Write(t, dir, configdir.Commands, "\uFEFF"+strings.ReplaceAll(someCommands, "\n", "\r\n"))

	said := tooltest.Call(t, r, "say", `{"word": "a b; $(id) $n", "n": null}`)
	tooltest.Has(t, said.Text, "<a b; $(id) $n><n=2><$HOME>")
	tooltest.Has(t, said.Evidence, "On "+tools.Machine(), `"a b; $(id) $n"`)
	tooltest.Has(t, tooltest.Call(t, r, "environment", `{}`).Text, "PATH=", "PASSED=plain", "!SLACK_BOT_TOKEN", "!hidden-value")
	tooltest.Has(t, tooltest.Call(t, r, "flood", `{}`).Text, "\n1\n2\n", "bytes cut here", "\n200000\n", "!\n100000\n")
	for args, want := range map[string]string{
		`{}`: "required", `{"word": "--help"}`: "hyphen", `{"word": "a\nb"}`: "invisible",
		`{"word": "a", "n": 6}`: "from 1 to 5", `{"word": "a", "flag": "x"}`: "no parameter",
	} {
		_, err := tooltest.Try(t, r, "say", args)
		tooltest.Has(t, err, want)
	}
	_, err := tooltest.Try(t, r, "hang", `{}`)
	tooltest.Has(t, err, "stopped after 100ms")
	result, err := tooltest.Try(t, r, "fail", `{}`)
	tooltest.Has(t, err, "exit status 3")
	tooltest.Has(t, result.Text, "\nbroke")

	path := t.TempDir() + "/made"
	args, _ := json.Marshal(map[string]string{"path": path})
	proposal, err := tooltest.Find(t, r, tools.Selection{Names: []string{"commands"}}, "make_file").Propose(t.Context(), args)
	if err != nil || proposal.Summary != "touch "+path || !slices.Equal(proposal.Approvers, []string{"S0ONCALL"}) {
		t.Errorf("proposal = %+v, %v", proposal, err)
	}
	if _, err := os.Stat(path); err == nil {
		t.Error("proposing ran the command")
	}
}

func TestAMinHoldsWithoutAMax(t *testing.T) {
	t.Parallel()
	r, dir := open(t)
	tooltest.Write(t, dir, configdir.Commands, "commands: {scale: {description: d, argv: [echo, $n], params: {n: {min: 1}}}}")
	tooltest.Has(t, tooltest.Call(t, r, "scale", `{"n": 3000}`).Text, "\n3000")
	for _, args := range []string{`{"n": 0}`, `{"n": "all"}`} {
		_, err := tooltest.Try(t, r, "scale", args)
		tooltest.Has(t, err, "not a whole number from 1")
	}
}

func TestAWrongCommandsFileOffersNothing(t *testing.T) {
	t.Parallel()
	r, dir := open(t)
	for text, want := range map[string]string{
		"commands: {a: {description: d, argv: [x], change: true}}":                      "field change is not known",
		"commands: {a: {description: d, argv: [x], timeout: 30}}":                       "30s",
		"commands: {a: {description: d, argv: df -h}}":                                  "list",
		"commands: {a: {description: d, argv: [df -h]}}":                                "no shell",
		"commands: {a: {description: d, argv: [x, $b]}}":                                "not under params",
		"commands: {a: {description: d, argv: [x, '{b}'], params: {b: {}}}}":            "write $b",
		"commands: {a: {description: d, argv: [$b], params: {b: {}}}}":                  "program cannot",
		"commands: {a: {description: d, argv: [bash, -lc, 'x $b'], params: {b: {}}}}":   "run as code",
		"commands: {a: {description: d, argv: [x, $b], params: {b: {pattern: '('}}}}":   "missing closing",
		"commands: {a: {description: d, argv: [x, $b], params: {b: {default: ../up}}}}": "does not match",
		"commands: {a: {description: d, argv: [x, “-h”]}}":                              "curly",
		"commands: {a: {description: d, argv: [x], changes: never}}":                    "as true or false",
		"commands: {a: {argv: [x]}}":                                                    "description",
		"enable: [podman]":                                                              "choose docker or kubectl",
		"enable: docker\n---\napprovers: U1":                                            "one document",
		strings.Repeat("# long\n", configdir.MaxFileBytes/4):                            "larger than",
	} {
		tooltest.Write(t, dir, configdir.Commands, someCommands)
		tooltest.Find(t, r, tools.Selection{Names: []string{"commands"}}, "say")
		tooltest.Write(t, dir, configdir.Commands, text)
		found, missing := r.Resolve(t.Context(), tools.Selection{Names: []string{"commands"}})
		tooltest.Has(t, errors.Join(missing...), "commands.yaml is ignored", want)
		if len(found) > 0 || r.Reload() == nil {
			t.Errorf("%.80s: offered %v", text, tooltest.Names(found))
		}
	}
}

func TestReadySetsAskBeforeEveryChange(t *testing.T) {
	t.Parallel()
	all, err := parse([]byte("enable: Docker, kubectl\napprovers: U1"))
	if err != nil {
		t.Fatal(err)
	}
	var changing []string
	commands := map[string]command{}
	for _, c := range all {
		commands[c.name] = c
		if c.tool().Propose != nil && slices.Equal(c.Approvers, []string{"U1"}) {
			changing = append(changing, c.name)
		}
	}
	if want := strings.Fields("docker_restart docker_start docker_stop kubectl_restart kubectl_scale kubectl_undo"); !slices.Equal(changing, want) {
		t.Errorf("changing = %v, want %v", changing, want)
	}
	argv, _ := commands["kubectl_restart"].argv(json.RawMessage(`{"name": "cart", "namespace": "shop"}`))
	tooltest.Has(t, commandLine(argv), "kubectl rollout restart deployment/cart --namespace shop")
	for _, kind := range []string{"secrets", "pods,secrets", "secret/db", "configmaps"} {
		_, err := commands["kubectl_get"].argv(json.RawMessage(`{"namespace": "shop", "kind": "` + kind + `"}`))
		tooltest.Has(t, err, "is not one of")
	}
}

func TestAValueStaysOneArgumentAndNeverAFlag(t *testing.T) {
	t.Parallel()
	c := command{Argv: []string{"show", "$v", "end"}, Params: map[string]param{"v": {Pattern: "(?s).*"}}}
	property.Check(t, func(t *rapid.T) {
		value := rapid.OneOf(rapid.String(), rapid.StringMatching(`[-a $v{};'"]{1,8}`)).Draw(t, "value")
		args, _ := json.Marshal(map[string]string{"v": value})
		if argv, err := c.argv(args); err == nil && (!slices.Equal(argv, []string{"show", value, "end"}) || value[0] == '-') {
			t.Fatalf("argv = %q", argv)
		}
	})
}

func TestOnlyACommandThatSaysItChangesNothingRunsUnasked(t *testing.T) {
	t.Parallel()
	r, dir := open(t)
	tooltest.Write(t, dir, configdir.Commands, `
approvers: U1
commands:
  reads: {description: d, argv: [ls], changes: false}
  silent: {description: d, argv: [ls]}
  blank: {description: d, argv: [ls], changes: }
  writes: {description: d, argv: [ls], changes: true}
  watched: {description: d, argv: [ls], changes: false, approvers: U2}
`)
	all, _ := r.Resolve(t.Context(), tools.Selection{Names: []string{"commands"}})
	for _, tool := range all {
		if reads := tool.Name == "reads"; reads != (tool.Propose == nil) || reads != (tool.Effect == agent.Reads) {
			t.Errorf("%s has effect %v, and asks: %v", tool.Name, tool.Effect, tool.Propose != nil)
		}
	}
	reading, _ := r.Resolve(t.Context(), tools.Selection{Names: []string{"commands:read"}})
	if len(all) != 5 || !slices.Equal(tooltest.Names(reading), []string{"reads"}) {
		t.Errorf("all = %v, reading = %v", tooltest.Names(all), tooltest.Names(reading))
	}
	tooltest.Has(t, r.Check(t.Context()), "commands: 5, needing approval: 4", "changes: false", ": blank, silent true}")
}

func TestACommandThatIsEndedMayCleanUp(t *testing.T) {
	t.Parallel()
	r, dir := open(t)
	tooltest.Write(t, dir, configdir.Commands, `
commands:
  restart:
    description: d
    argv: [sh, -c, 'trap "echo started again; exit 1" TERM; echo > "$$0"; while :; do sleep 0.01; done', $fifo]
    params: {fifo: {pattern: "/.+"}}
`)
	fifo := dir + "/stopped"
	if err := exec.Command("mkfifo", fifo).Run(); err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	go func() {
		defer stop()
		_, _ = os.ReadFile(fifo) // returns once the script has set its trap
	}()
	tool := tooltest.Find(t, r, tools.Selection{Names: []string{"commands"}}, "restart")
	result, err := tool.Run(ctx, json.RawMessage(fmt.Sprintf(`{"fifo": %q}`, fifo)))
	if err == nil || !result.Unsure || !strings.Contains(result.Text, "\nstarted again") {
		t.Errorf("got %+v, %v", result, err)
	}
}
