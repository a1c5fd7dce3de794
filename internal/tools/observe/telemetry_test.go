package observe

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image/png"
	"net/http"
	"testing"
	"time"

	"github.com/weft/weft/internal/i18n"
	"github.com/weft/weft/internal/testkit/shop"
	"github.com/weft/weft/internal/testkit/tooltest"
	"github.com/weft/weft/internal/tools"
)

func shopSettings(t testing.TB) Settings {
	backends := shop.Start(t)
	return Settings{Prometheus: Backend{URL: backends.Prometheus}, Alertmanager: Backend{URL: backends.Alertmanager}, Loki: loki(t, shopLogs())}
}

func TestOnARealPrometheusAndAlertmanager(t *testing.T) {
	t.Parallel()
	settings := shopSettings(t)
	b := open(t, settings)
	end := time.Now().UTC().Truncate(time.Minute)
	jump := end.Add(-37 * time.Minute)
	jumping := fmt.Sprintf(`{"query": "vector(time()) >= bool %d", "window": "2h", "end": %q}`, jump.Unix(), end.Format(time.RFC3339))

	for _, c := range []struct {
		name, tool, args string
		want             []string
	}{
		{"the slowest is first", "service_stats", `{}`, []string{"metric\ncheckout |", "legacy | 3600 | n/a | 200 | n/a |"}},
		{"the most failing is first", "service_stats", `{"sort": "errors", "limit": 1}`, []string{"metric\npayments |", "[6 more of 7 not shown]"}},
		{"two conventions count once, in ms", "service_stats", `{"contains": "SEARCH"}`, []string{"search | 18000 | 0 | 250 |", "!checkout"}},
		{"the queries behind the figures", "service_stats", `{"contains": "payments"}`, []string{`errors %: 100 * (sum by (job) (rate(http_server_request_duration_seconds_count{http_response_status_code=~"5..`, "!traces_"}},
		{"before the faults", "service_stats", `{"end": "-1h"}`, []string{"metric\nsearch |"}},
		{"before any data", "service_stats", `{"end": "2d ago"}`, []string{"not a sign of health"}},
		{"metric names", "metrics_discover", `{"contains": "process_"}`, []string{"process_cpu_seconds_total", "!ALERTS"}},
		{"label names", "metrics_discover", `{"selector": "ALERTS"}`, []string{"severity", "!instance"}},
		{"label values", "metrics_discover", `{"label": "job", "selector": "up"}`, []string{"catalog", "!collector"}},
		{"an instant", "metrics_query", `{"query": "up == 0"}`, []string{`job="mailer"} 0`, "!catalog"}},
		{"a scalar", "metrics_query", `{"query": "6 * 7"}`, []string{"{} 42"}},
		{"a range", "metrics_query", `{"query": "up{job=\"mailer\"}", "window": "2h"}`, []string{"Step: 1m.", "min 0 at", "mean 0.9", "max 1"}},
		{"a series that ends early", "metrics_chart", `{"queries": [{"query": "rate(http_server_request_duration_seconds_count{job=\"mailer\"}[2m])"}]}`, []string{"no data after", "all 1 series"}},
		{"a series that does not", "metrics_query", `{"query": "up", "window": "61m"}`, []string{"!no data after"}},
		{"an alert that goes on", "alerts", `{"contains": "checkout"}`, []string{"still firing at the window's end"}},
		{"many series", "metrics_query", `{"query": "{job!=\"\"}"}`, []string{"not shown]"}},
		{"two measures with the same labels", "metrics_chart", `{"queries": [{"query": "sum(up)", "name": "targets"}, {"query": "max(up)"}]}`,
			[]string{`(query)="targets"`, `(query)="query 2"`, "all 2 series"}},
		{"a report in the language that was asked for", "inspect_service", `{"service": "payments", "language": "Chinese"}`, []string{"现已恢复"}},
		{"the time of a jump", "metrics_query", jumping, []string{"halfway between min and max at " + jump.Format("01-02 15:04")}},
		{"nothing to draw", "metrics_chart", `{"queries": [{"query": "absent_metric"}]}`, []string{"No data", "nothing to draw"}},
		{"alerts", "alerts", `{}`, []string{"above one second\n  description: Orders may time out.\n  runbook_url: https://wiki.example/runbooks/latency\n  rule: job:latency:p95 > 1\n", `HighErrorRate{job="payments", severity="critical"} from`}},
		{"a resolved alert", "alerts", `{"contains": "Payments"}`, []string{"None that match, of 1", "HighErrorRate", "!HighLatency", "!still firing"}},
		{"a short alert in a long window", "alerts", `{"window": "7d"}`, []string{"HighErrorRate"}},
		{"slow", "inspect_service", `{"service": "Checkout"}`, []string{"Latency [critical]", "mean latency 12", "ongoing", "rollout 1.41.0 → 1.42.0", "Errors [ok]", "Logs [no data]", "Alerts that name the service: 1."}},
		{"a spike that has ended", "inspect_service", `{"service": "payments"}`, []string{"Errors [critical]", "errors 0.1% → 3", "now over", "Latency [ok]", "Logs [warning]", "gateway timeout [and 11 alike]", "Alerts [critical]"}},
		{"healthy", "inspect_service", `{"service": "catalog"}`, []string{"OK: Traffic, Errors, Latency, Instances, Resources, Alerts. No data: Dependencies, Logs.", "!Warning", "!Critical"}},
		{"healthy before the fault", "inspect_service", `{"service": "checkout", "window": "30m", "end": "-1h"}`, []string{"Latency [ok]", "Alerts [ok]"}},
		{"stopped", "inspect_service", `{"service": "mailer"}`, []string{"Traffic [critical]", "silent since", "0 of 1 up"}},
		{"silent all window", "inspect_service", `{"service": "mailer", "window": "8m"}`, []string{"Traffic [critical]", "Errors [no data]", "Latency [no data]"}},
		{"slow because of another", "inspect_service", `{"service": "storefront"}`, []string{"The likeliest cause is checkout.", "Dependencies [warning]", "checkout: rollout 1.41.0 → 1.42.0"}},
		{"a cause", "investigate", `{"service": "storefront"}`, []string{"1. checkout\n   - mean latency", "2. storefront, which suffers from checkout", "[query](link:", "!/graph?", "!payments", "timeline.png"}},
		{"every cause", "investigate", `{}`, []string{"checkout", "payments", "mailer", "!catalog", "!search", "the errors of legacy"}},
		{"new lines", "investigate", `{"service": "payments"}`, []string{"new in the logs (12 read", "gateway timeout", "!is cold", "!hunter22"}},
		{"no cause", "investigate", `{"service": "catalog"}`, []string{"No suspect", "Checked: errors, latency, traffic", "No data: memory limits", "!timeline.png"}},
		{"no status label", "inspect_service", `{"service": "legacy"}`, []string{"Errors [no data]", "Instances [no data]", "Latency [ok]"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			result := tooltest.Call(t, b, c.tool, c.args)
			tooltest.Has(t, result.Text, c.want...)
			tooltest.Has(t, result.Evidence, "Prometheus, ", " UTC:\n  ")
		})
	}

	t.Run("mistakes go back to the model", func(t *testing.T) {
		_, err := tooltest.Try(t, b, "metrics_query", `{"query": "sum(up"}`)
		tooltest.Has(t, err, "400", "unclosed left parenthesis")
		_, err = tooltest.Try(t, b, "inspect_service", `{"service": "chekout\"} or vector(1) #"}`)
		tooltest.Has(t, err, "health is unknown", "No service named")
		_, err = tooltest.Try(t, b, "investigate", `{"service": "chekout"}`)
		tooltest.Has(t, err, "The nearest names are: checkout.")
		_, err = tooltest.Try(t, b, "metrics_discover", `{"label": "../../admin"}`)
		tooltest.Has(t, err, "not a label name")
	})

	t.Run("the default window is the alert's", func(t *testing.T) {
		tool := tooltest.Find(t, b, tools.Selection{Names: []string{"metrics"}, End: AroundAlert(time.Now().Add(-90 * time.Minute))}, "service_stats")
		then, _ := tool.Run(t.Context(), json.RawMessage(`{}`))
		tooltest.Has(t, then.Text, "around the alert", "metric\nsearch |")
		now, _ := tool.Run(t.Context(), json.RawMessage(`{"end": "now"}`))
		tooltest.Has(t, now.Text, "!around the alert", "metric\ncheckout |")
	})

	t.Run("the operator's own metric", func(t *testing.T) {
		own := settings
		own.ServiceMetric, own.ServiceLabel, own.ServiceErrors = "http_server_requests_seconds", "application", `status="200"`
		tooltest.Has(t, tooltest.Call(t, open(t, own), "service_stats", `{}`).Text, "search | 18000 | 100 | 250 | n/a | http_server_requests_seconds")
	})

	t.Run("a chart", func(t *testing.T) {
		result := tooltest.Call(t, b, "metrics_chart", `{"queries": [{"query": "sum by (job) (rate(http_server_request_duration_seconds_count[2m]))"}], "title": "Requests / second"}`)
		if len(result.Files) != 1 || result.Files[0].Name != "requests-second.png" {
			t.Fatalf("no chart: %s", result.Text)
		}
		if _, err := png.Decode(bytes.NewReader(result.Files[0].Data)); err != nil {
			t.Error(err)
		}
		for _, odd := range []string{"vector(0)", "-up", "1 / up", "up * 1e18", "up / 1e12"} {
			tooltest.Has(t, tooltest.Call(t, b, "metrics_chart", fmt.Sprintf(`{"queries": [{"query": %q}], "title": "在线"}`, odd)).Text, "chart.png")
		}
	})

	t.Run("the report", func(t *testing.T) {
		result, err := tooltest.Find(t, b, tools.Selection{Names: []string{"inspection"}, Lang: i18n.Chinese}, "inspect_service").Run(t.Context(), json.RawMessage(`{"service": "payments"}`))
		if err != nil {
			t.Fatal(err)
		}
		tooltest.Has(t, string(result.Files[0].Data), "服务巡检报告", `<section class="critical">`, `src="data:image/svg`, "&lt;script&gt;",
			"!<script", "!hunter22", "!http://", "!https://", "!%!")
	})

	t.Run("a dead backend is never ok", func(t *testing.T) {
		broken := settings
		broken.Alertmanager.URL, broken.Loki.URL = serveHTTP(t, http.NotFound), serveHTTP(t, http.NotFound)
		b := open(t, broken)
		tooltest.Has(t, tooltest.Call(t, b, "inspect_service", `{"service": "catalog"}`).Text, "Alerts [no data]: The check could not finish", "Logs [no data]", "Latency [ok]")
		tooltest.Has(t, tooltest.Call(t, b, "alerts", `{}`).Text, "Unknown: Alertmanager answered 404", "HighErrorRate")
	})

	t.Run("one backend alone", func(t *testing.T) {
		tooltest.Has(t, tooltest.Call(t, open(t, Settings{Prometheus: settings.Prometheus}), "alerts", `{}`).Text, "UTC):\nNone.", "HighErrorRate")
		tooltest.Has(t, tooltest.Call(t, open(t, Settings{Alertmanager: settings.Alertmanager}), "alerts", `{}`).Text, "HighLatency", "PROMETHEUS_URL is not set")
	})

	t.Run("check", func(t *testing.T) {
		tooltest.Has(t, b.Check(t.Context()), "services with request metrics: 7 <nil>", "alerts firing: 1 <nil>", settings.Loki.URL+" <nil>")
	})
}

func BenchmarkTelemetry(b *testing.B) {
	box := open(b, shopSettings(b))
	for _, c := range [][2]string{
		{"service_stats", `{}`},
		{"inspect_service", `{"service": "payments"}`},
		{"metrics_chart", `{"queries": [{"query": "rate(process_cpu_seconds_total[2m])"}]}`},
	} {
		b.Run(c[0], func(b *testing.B) {
			for b.Loop() {
				tooltest.Call(b, box, c[0], c[1])
			}
		})
	}
}
