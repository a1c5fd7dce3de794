package observe

import (
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/weft/weft/internal/testkit/tooltest"
	"github.com/weft/weft/internal/text/redact"
	"github.com/weft/weft/internal/tools"
)

func open(t testing.TB, s Settings, known ...string) *tools.Registry {
	t.Helper()
	secrets := new(redact.Set)
	secrets.Put("test", known...)
	p, err := New(s, secrets)
	if err != nil {
		t.Fatal(err)
	}
	return tooltest.Open(t, secrets, p)
}

func serveHTTP(t testing.TB, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func TestWrongSettingsNameTheirFix(t *testing.T) {
	t.Parallel()
	tooltest.Has(t, Settings{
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
	ca := tooltest.Write(t, t.TempDir(), "ca.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})))
	good := Backend{URL: server.URL + "/prefix/", Username: "weft", Password: "open-sesame", Headers: "A: b, X-Scope-OrgID=shop", CAFile: ca}
	tooltest.Has(t, tooltest.Call(t, open(t, Settings{Prometheus: good}), "metrics_discover", `{}`).Text, "\nup\n")

	wrongPassword, untrusted, wrongPath := good, good, good
	wrongPassword.Password, untrusted.CAFile, wrongPath.URL = "not-the-one", "", server.URL
	tooltest.Has(t, open(t, Settings{Prometheus: wrongPassword}).Check(t.Context()), "401", "PROMETHEUS_PASSWORD", "!not-the-one")
	tooltest.Has(t, open(t, Settings{Prometheus: untrusted}).Check(t.Context()), "unknown authority")
	tooltest.Has(t, open(t, Settings{Prometheus: wrongPath}).Check(t.Context()), "check PROMETHEUS_URL")
}

func TestCredentialsDoNotFollowARedirect(t *testing.T) {
	t.Parallel()
	elsewhere := serveHTTP(t, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `{"data": ["got %d"]}`, len(r.Header.Get("Authorization")+r.Header.Get("X-Api-Key")))
	})
	origin := serveHTTP(t, http.RedirectHandler(elsewhere, http.StatusFound).ServeHTTP)
	b := open(t, Settings{Prometheus: Backend{URL: origin, Token: "first-secret", Headers: "X-Api-Key=second-secret"}})
	tooltest.Has(t, tooltest.Call(t, b, "metrics_discover", `{}`).Text, "got 0")
}

func TestAStormWaitsOnceForAPrometheusThatFails(t *testing.T) {
	t.Parallel()
	const alerts = 40
	var arrived, answered sync.WaitGroup
	var asked atomic.Int32
	arrived.Add(alerts)
	p := provider(t, Settings{Prometheus: Backend{URL: serveHTTP(t, func(w http.ResponseWriter, _ *http.Request) {
		asked.Add(1)
		arrived.Wait()
		w.WriteHeader(http.StatusGatewayTimeout)
	})}})
	investigate := func() {
		_, err := p.Investigate(t.Context(), Question{Alert: "checkout is down"})
		tooltest.Has(t, err, "504")
	}
	for range alerts {
		answered.Go(func() {
			arrived.Done()
			investigate()
		})
	}
	answered.Wait()
	inStorm := asked.Load()
	if inStorm > alerts/2 { // a few may begin only after the first has failed
		t.Errorf("%d alerts waited in turn for %d failures", alerts, inStorm)
	}
	if investigate(); asked.Load() == inStorm {
		t.Error("a later alert did not try again")
	}
}

func TestWindows(t *testing.T) {
	t.Parallel()
	now := time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	for _, text := range []string{"-2h", "now-2h", "NOW - 2H", "2 hours ago", "120 min", "2026-03-01T18:00:00+08:00", "2026-03-01 10:00", "2026-03-01 10:00:00 UTC", "1772359200"} {
		if got, err := parseEnd(text, now); err != nil || !got.Equal(now.Add(-2*time.Hour)) {
			t.Errorf("parseEnd(%q) = %v, %v", text, got, err)
		}
	}
	for _, wrong := range []When{{Window: "soon"}, {Window: "60"}, {Window: "-1h"}, {Window: "5y"}, {End: "10:00"}, {End: "03/01/2026"}} {
		if w, err := wrong.resolve(time.Time{}); err == nil {
			t.Errorf("%+v gave %v", wrong, w)
		}
	}
	if w, _ := (When{Window: "1.5h"}).resolve(AroundAlert(time.Now())); w.end.After(time.Now()) || w.span() != "1h30m" {
		t.Errorf("a fresh alert's window is %v", w)
	}
}
