package tools

import (
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/weft/weft/internal/agent"
)

// open returns a box with a configuration folder of its own.
func open(t testing.TB, s Settings, secrets ...string) *Box {
	t.Helper()
	b, err := New(s, t.TempDir(), secrets...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { b.Close() })
	return b
}

func write(t testing.TB, b *Box, name, text string) string {
	t.Helper()
	path := filepath.Join(b.dir, name)
	if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

func find(t testing.TB, b *Box, want Want, name string) agent.Tool {
	t.Helper()
	found, missing := b.Resolve(t.Context(), want)
	i := slices.IndexFunc(found, func(tool agent.Tool) bool { return tool.Name == name })
	if i < 0 {
		t.Fatalf("no tool %s among %v: %v", name, names(found), missing)
	}
	return found[i]
}

func names(tools []agent.Tool) (names []string) {
	for _, tool := range tools {
		names = append(names, tool.Name)
	}
	return names
}

func try(t testing.TB, b *Box, name, args string) (agent.Result, error) {
	t.Helper()
	return find(t, b, Want{Names: []string{name}}, name).Run(t.Context(), json.RawMessage(args))
}

func call(t testing.TB, b *Box, name, args string) agent.Result {
	t.Helper()
	result, err := try(t, b, name, args)
	if err != nil {
		t.Fatalf("%s(%s): %v", name, args, err)
	}
	return result
}

// has checks that got, as text, contains each want, and none that starts with "!".
func has(t testing.TB, got any, wants ...string) {
	t.Helper()
	text := fmt.Sprint(got)
	for _, want := range wants {
		if part, absent := strings.CutPrefix(want, "!"); strings.Contains(text, part) == absent {
			t.Errorf("want %q in:\n%.3000s", want, text)
		}
	}
}

func serveHTTP(t testing.TB, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func TestResolveSaysWhatIsMissing(t *testing.T) {
	t.Parallel()
	b := open(t, Settings{Loki: Backend{URL: serveHTTP(t, http.NotFound)}})
	found, missing := b.Resolve(t.Context(), Want{Names: []string{"metrics", "alerts", " Logs ", "logs_query", "host_facts", "commands", "mcp:jira", "bash"}})
	if want := []string{"logs_discover", "logs_query", "host_facts"}; !slices.Equal(names(found), want) {
		t.Errorf("tools = %v, want %v", names(found), want)
	}
	has(t, errors.Join(missing...), "metrics is off: set PROMETHEUS_URL", "ALERTMANAGER_URL", "commands.yaml", "no MCP server named jira", "no tool or group named bash")
}

func TestWrongSettingsNameTheirFix(t *testing.T) {
	t.Parallel()
	has(t, Settings{
		Prometheus:   Backend{URL: "prometheus:9090"},
		Alertmanager: Backend{URL: "http://alerts.test", Headers: "hunter2hunter2"},
		Loki:         Backend{URL: "https://logs.test", CAFile: filepath.Join(t.TempDir(), "absent.pem")},
		ServiceLabel: "a b",
	}.Validate(), "PROMETHEUS_URL must", "ALERTMANAGER_HEADERS: write Name=value", "!hunter2", "LOKI_CA_FILE", "SERVICE_LABEL")
}

func TestCredentialsHeadersAndPrivateCA(t *testing.T) {
	t.Parallel()
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); user != "weft" || password != "open-sesame" || r.Header.Get("X-Scope-OrgID") != "shop" {
			http.Error(w, "who is "+password, http.StatusUnauthorized)
		} else if r.URL.Path == "/prefix/api/v1/label/__name__/values" {
			fmt.Fprint(w, `{"data": ["up"]}`)
		}
	}))
	t.Cleanup(server.Close)
	ca := write(t, open(t, Settings{}), "ca.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})))
	good := Backend{URL: server.URL + "/prefix/", Username: "weft", Password: "open-sesame", Headers: "A: b, X-Scope-OrgID=shop", CAFile: ca}
	has(t, call(t, open(t, Settings{Prometheus: good}), "metrics_discover", `{}`).Text, "\nup\n")

	wrongPassword, untrusted, wrongPath := good, good, good
	wrongPassword.Password, untrusted.CAFile, wrongPath.URL = "not-the-one", "", server.URL
	has(t, open(t, Settings{Prometheus: wrongPassword}).Check(t.Context()), "401", "PROMETHEUS_PASSWORD", "!not-the-one")
	has(t, open(t, Settings{Prometheus: untrusted}).Check(t.Context()), "unknown authority")
	has(t, open(t, Settings{Prometheus: wrongPath}).Check(t.Context()), "check PROMETHEUS_URL")
}

func TestCredentialsDoNotFollowARedirect(t *testing.T) {
	t.Parallel()
	elsewhere := serveHTTP(t, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `{"data": ["got %d"]}`, len(r.Header.Get("Authorization")+r.Header.Get("X-Api-Key")))
	})
	origin := serveHTTP(t, http.RedirectHandler(elsewhere, http.StatusFound).ServeHTTP)
	b := open(t, Settings{Prometheus: Backend{URL: origin, Token: "first-secret", Headers: "X-Api-Key=second-secret"}})
	has(t, call(t, b, "metrics_discover", `{}`).Text, "got 0")
}

func TestHostFactsNameTheMachine(t *testing.T) {
	t.Parallel()
	name, _ := os.Hostname()
	result := call(t, open(t, Settings{}), "host_facts", `{}`)
	has(t, result.Text, "describe "+name, "GiB available", "% full", "(pid ")
	has(t, result.Evidence, name)
}

// BenchmarkResolve is what every turn pays, whether or not it uses a tool.
func BenchmarkResolve(b *testing.B) {
	backend := Backend{URL: serveHTTP(b, http.NotFound)}
	box := open(b, Settings{Prometheus: backend, Loki: backend})
	write(b, box, commandsFile, "enable: [docker, kubectl]")
	for _, names := range []string{"metrics alerts logs inspect_service", "host_facts commands"} {
		b.Run(names, func(b *testing.B) {
			for b.Loop() {
				box.Resolve(b.Context(), Want{Names: strings.Fields(names)})
			}
		})
	}
}
