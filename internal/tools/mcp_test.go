package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const serveFlag = "serve-mcp"

// TestMain lets the test binary be an MCP server on standard input and output.
func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == serveFlag {
		_ = sampleServer().Run(context.Background(), &mcp.StdioTransport{})
		return
	}
	seedProperties()
	m.Run()
}

func sampleServer() *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "sample"}, nil)
	add := func(name string, content func() mcp.Content) {
		tool := &mcp.Tool{Name: name, InputSchema: json.RawMessage(`{"type": "object"}`), Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true}}
		server.AddTool(tool, func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return &mcp.CallToolResult{Content: []mcp.Content{content()}, IsError: name == "get_failure"}, nil
		})
	}
	text := func(s string) func() mcp.Content { return func() mcp.Content { return &mcp.TextContent{Text: s} } }
	add("get_pid", text(fmt.Sprint(os.Getpid())))
	add("get_env", text(strings.Join(os.Environ(), "\n")+"\nit is "+os.Getenv("SAMPLE_KEY")))
	add("get_failure", text("no such ticket"))
	add("get_flood", text(strings.Repeat("word ", 100_000)))
	add("get_image", func() mcp.Content { return &mcp.ImageContent{MIMEType: "image/png", Data: []byte("pixels")} })
	add("crash", func() mcp.Content { os.Exit(1); return nil })
	return server
}

func TestMCPOverStdio(t *testing.T) {
	t.Setenv("SLACK_BOT_TOKEN", "never-passed")
	t.Setenv("GIVEN", "given-on-purpose")
	b := open(t, Settings{})
	write(t, b, mcpFile, fmt.Sprintf(`{"mcpServers": {
		"Sample": {"command": %q, "args": [%q], "env": {"SAMPLE_KEY": "${GIVEN}"}, "experts": ["data"], "allow": ["get_*"], "approvers": ["U1"]},
		"dead": {"command": "sh", "args": ["-c", "echo no licence >&2"], "experts": ["data"]},
		"unset": {"command": "${WEFT_TEST_UNSET}"},
		"off": {"command": "absent", "disabled": true}}}`, os.Args[0], serveFlag))
	has(t, b.Check(t.Context()), "MCP sample tools: 6, needing approval: 1", "it said: no licence", "${WEFT_TEST_UNSET}, which is not set", "!MCP off")

	data := Want{Expert: "data"}
	run := func(name string) (string, error) {
		result, err := find(t, b, data, "sample_"+name).Run(t.Context(), json.RawMessage(`{}`))
		return fmt.Sprint(result.Text, result.Files), err
	}
	_, missing := b.Resolve(t.Context(), data)
	has(t, missing, "dead is not available", "!sample")
	if found, _ := b.Resolve(t.Context(), Want{Expert: "ops"}); len(found) > 0 {
		t.Errorf("ops got %v", names(found))
	}
	for name, want := range map[string][]string{
		"get_env":     {"it is [redacted]", "!SLACK_BOT_TOKEN"},
		"get_failure": {"no such ticket", "the tool failed"},
		"get_flood":   {"cut here"},
		"get_image":   {"{get_image-1.png image/png"},
	} {
		has(t, fmt.Sprint(run(name)), want...)
	}
	if find(t, b, data, "sample_get_pid").Propose != nil {
		t.Error("an allowed tool asks for approval")
	}
	proposal, _ := find(t, b, data, "sample_crash").Propose(t.Context(), json.RawMessage(`{"id": 7}`))
	has(t, proposal, `crash on the MCP server sample, with {"id":7} [U1]`)

	first, _ := run("get_pid")
	if result, err := find(t, b, data, "sample_crash").Run(t.Context(), json.RawMessage(`{}`)); err == nil || !result.Unsure {
		t.Errorf("a crash must leave the outcome unknown, and gave %v", err)
	}
	second, err := run("get_pid")
	b.Reconnect(t.Context())
	third, err2 := run("get_pid")
	if err := errors.Join(err, err2); err != nil || first == second || second == third {
		t.Errorf("processes %s, %s and %s: %v", first, second, third, err)
	}

	write(t, b, mcpFile, "{\n\"mcpServers\": {},\n}")
	_, missing = b.Resolve(t.Context(), Want{Names: []string{"mcp:sample"}})
	has(t, missing, "mcp.json is ignored", "line 3")
}

func TestMCPOverHTTPSurvivesARestart(t *testing.T) {
	t.Parallel()
	var running atomic.Pointer[mcp.StreamableHTTPHandler]
	restart := func() {
		server := sampleServer()
		running.Store(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil))
	}
	url := serveHTTP(t, func(w http.ResponseWriter, r *http.Request) {
		if handler := running.Load(); handler != nil && r.Header.Get("Authorization") == "Bearer open-sesame" {
			handler.ServeHTTP(w, r)
		} else {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	})
	b := open(t, Settings{})
	write(t, b, mcpFile, fmt.Sprintf(`{"mcpServers": {"web": {"type": "http", "url": %q, "headers": {"Authorization": "Bearer open-sesame"}}}}`, url))
	has(t, b.Check(t.Context()), "Service Unavailable")

	restart()
	has(t, b.Check(t.Context()), "tools: 6, needing approval: 6")
	tool := find(t, b, Want{Names: []string{"MCP:web"}}, "web_get_pid")
	for _, step := range []struct {
		before func()
		works  bool
	}{{func() {}, true}, {restart, true}, {func() { running.Store(nil) }, false}, {restart, true}} {
		step.before()
		if _, err := tool.Run(t.Context(), json.RawMessage(`{}`)); (err == nil) != step.works {
			t.Fatalf("error %v, want success %v", err, step.works)
		}
	}
}

func TestASilentServerBlocksNothing(t *testing.T) {
	t.Parallel()
	b := open(t, Settings{})
	write(t, b, mcpFile, `{"mcpServers": {"silent": {"command": "sleep", "args": ["600"]}}}`)
	found, missing := b.Resolve(t.Context(), Want{Names: []string{"mcp:silent", "host"}})
	has(t, names(found), "host_facts")
	has(t, missing, "has not answered yet")
}

func TestToolNamesFitModelAPIs(t *testing.T) {
	t.Parallel()
	seen := map[string]bool{}
	for _, tool := range []string{"get-sum", "get.sum", "get/sum", "查询", "删除", strings.Repeat("a", 90), strings.Repeat("a", 91)} {
		name := toolName("srv", tool)
		if seen[name] || len(name) > maxToolName || fileName(name) != name {
			t.Errorf("%q became %q", tool, name)
		}
		seen[name] = true
	}
}

func TestAnApproverSeesEveryCharacterOfAnMCPCall(t *testing.T) {
	t.Parallel()
	tool := (&server{name: "db"}).tool(&mcp.Tool{Name: "run"})
	proposal, err := tool.Propose(t.Context(), []byte("{\"sql\": \"a < 删\u202e\U000e0041\", \"id\": 12345678901234567890}"))
	if err != nil {
		t.Fatal(err)
	}
	has(t, proposal.Summary, `{"id":12345678901234567890,"sql":"a < 删\u202e\U000e0041"}`)
}
