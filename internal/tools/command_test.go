package tools

import (
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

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
	b := open(t, Settings{})
	write(t, b, commandsFile, "\uFEFF"+strings.ReplaceAll(someCommands, "\n", "\r\n"))

	said := call(t, b, "say", `{"word": "a b; $(id) $n", "n": null}`)
	has(t, said.Text, "<a b; $(id) $n><n=2><$HOME>")
	has(t, said.Evidence, "On "+machine(), `"a b; $(id) $n"`)
	has(t, call(t, b, "environment", `{}`).Text, "PATH=", "PASSED=plain", "!SLACK_BOT_TOKEN", "!hidden-value")
	has(t, call(t, b, "flood", `{}`).Text, "\n1\n2\n", "bytes cut here", "\n200000\n", "!\n100000\n")
	for args, want := range map[string]string{
		`{}`: "required", `{"word": "--help"}`: "hyphen", `{"word": "a\nb"}`: "invisible",
		`{"word": "a", "n": 6}`: "from 1 to 5", `{"word": "a", "flag": "x"}`: "no parameter",
	} {
		_, err := try(t, b, "say", args)
		has(t, err, want)
	}
	_, err := try(t, b, "hang", `{}`)
	has(t, err, "stopped after 100ms")
	result, err := try(t, b, "fail", `{}`)
	has(t, err, "exit status 3")
	has(t, result.Text, "\nbroke")

	path := t.TempDir() + "/made"
	args, _ := json.Marshal(map[string]string{"path": path})
	proposal, err := find(t, b, Want{Names: []string{"commands"}}, "make_file").Propose(t.Context(), args)
	if err != nil || proposal.Summary != "touch "+path || !slices.Equal(proposal.Approvers, []string{"S0ONCALL"}) {
		t.Errorf("proposal = %+v, %v", proposal, err)
	}
	if _, err := os.Stat(path); err == nil {
		t.Error("proposing ran the command")
	}
}

func TestAWrongCommandsFileOffersNothing(t *testing.T) {
	t.Parallel()
	b := open(t, Settings{})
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
		"commands: {alerts: {description: d, argv: [x]}}":                               "built-in",
		"commands: {a: {argv: [x]}}":                                                    "description",
		"enable: [podman]":                                                              "choose docker or kubectl",
		"enable: docker\n---\napprovers: U1":                                            "one document",
		strings.Repeat("# long\n", maxFileBytes/4):                                      "larger than",
	} {
		write(t, b, commandsFile, someCommands)
		find(t, b, Want{Names: []string{"commands"}}, "say")
		write(t, b, commandsFile, text)
		found, missing := b.Resolve(t.Context(), Want{Names: []string{"commands"}})
		has(t, errors.Join(missing...), "commands.yaml is ignored", want)
		if len(found) > 0 || b.Reload() == nil {
			t.Errorf("%.80s: offered %v", text, names(found))
		}
	}
}

func TestReadySetsAskBeforeEveryChange(t *testing.T) {
	t.Parallel()
	commands, err := parseCommands("enable: Docker, kubectl\napprovers: U1")
	if err != nil {
		t.Fatal(err)
	}
	var changing []string
	for name, c := range commands {
		if c.tool(name).Propose != nil && slices.Equal(c.Approvers, []string{"U1"}) {
			changing = append(changing, name)
		}
	}
	if want := strings.Fields("docker_restart docker_start docker_stop kubectl_restart kubectl_scale kubectl_undo"); !slices.Equal(distinct(changing), want) {
		t.Errorf("changing = %v, want %v", changing, want)
	}
	argv, _ := commands["kubectl_restart"].argv(json.RawMessage(`{"name": "cart", "namespace": "shop"}`))
	has(t, commandLine(argv), "kubectl rollout restart deployment/cart --namespace shop")
	for _, kind := range []string{"secrets", "pods,secrets", "secret/db", "configmaps"} {
		_, err := commands["kubectl_get"].argv(json.RawMessage(`{"namespace": "shop", "kind": "` + kind + `"}`))
		has(t, err, "is not one of")
	}
}

func TestAValueStaysOneArgumentAndNeverAFlag(t *testing.T) {
	t.Parallel()
	c := command{Argv: []string{"show", "$v", "end"}, Params: map[string]param{"v": {Pattern: "(?s).*"}}}
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.OneOf(rapid.String(), rapid.StringMatching(`[-a $v{};'"]{1,8}`)).Draw(t, "value")
		args, _ := json.Marshal(map[string]string{"v": value})
		if argv, err := c.argv(args); err == nil && (!slices.Equal(argv, []string{"show", value, "end"}) || value[0] == '-') {
			t.Fatalf("argv = %q", argv)
		}
	})
}
