package observe

import (
	"fmt"
	"math"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/weft/weft/internal/testkit/promtest"
	"github.com/weft/weft/internal/testkit/tooltest"
)

// A history is the minutes that lead up to an end.
type history struct {
	*promtest.Metrics
	end     time.Time
	minutes int
}

func newHistory(end time.Time, minutes int) history {
	return history{promtest.NewMetrics(end.Add(-time.Duration(minutes-1) * time.Minute)), end, minutes}
}

// values is usual throughout, except from one number of minutes before the end until another.
func (h history) values(usual float64, from, until int, then float64) []float64 {
	all := slices.Repeat([]float64{usual}, h.minutes)
	for i := h.minutes - from; i < h.minutes-until; i++ {
		all[i] = then
	}
	return all
}

func (h history) steady(v float64) []float64 { return h.values(v, 0, 0, 0) }

// serve writes 600 requests a minute, of which 40% fail for the last so many minutes.
func (h history) serve(metric, labels, ok, failed string, failingFor int) {
	h.Counter(metric, labels+","+ok, h.values(600, failingFor, 0, 360))
	h.Counter(metric, labels+","+failed, h.values(0, failingFor, 0, 240))
}

func (h history) http(labels string, failingFor int) {
	h.serve("http_request_duration_seconds_count", labels, `code="200"`, `code="500"`, failingFor)
}

// args adds the history's end to a tool's arguments.
func (h history) args(more string) string {
	return fmt.Sprintf(`{%s "end": %q}`, more, h.end.Format(time.RFC3339))
}

func TestWhatUsedToBeReadWrongly(t *testing.T) {
	t.Parallel()
	address, day := promtest.Prometheus(t), 0
	settings := Settings{Prometheus: Backend{URL: address}}
	// Each case has its own days, and so only its own services.
	story := func(minutes int, write func(history)) history {
		day += 2 + 2*minutes/(24*60)
		h := newHistory(longAgo.AddDate(0, 0, day), minutes)
		write(h)
		promtest.Write(t, address, h.Metrics)
		return h
	}
	b := open(t, settings)
	call := func(t *testing.T, h history, tool, args string, want ...string) {
		t.Helper()
		tooltest.Has(t, tooltest.Call(t, b, tool, h.args(args)).Text, want...)
	}

	t.Run("gRPC and native histograms", func(t *testing.T) {
		h := story(240, func(h history) {
			h.serve("grpc_server_handled_total", `job="bare"`, `grpc_code="NotFound"`, `grpc_code="Internal"`, 60)
			h.serve("rpc_server_call_duration_seconds_count", `job="both"`,
				`rpc_response_status_code="OK"`, `rpc_response_status_code="DEADLINE_EXCEEDED"`, 12)
			h.http(`job="both"`, 0)
			h.serve(istioCounter, `reporter="destination",destination_service_name="meshed",response_code="200"`,
				`grpc_response_status="0"`, `grpc_response_status="14"`, 60)
			h.NativeHistogram("http_server_request_duration_seconds", `job="native"`, h.steady(600), h.steady(450))
		})
		call(t, h, "service_stats", "", "bare | 36000 | 40 | n/a", "meshed | 36000 | 40 |", "native | 36000 | n/a | 750 | 9")
		call(t, h, "investigate", `"service": "both",`, "errors 0% → 19", "rpc_response_status_code DEADLINE_EXCEEDED")
		call(t, h, "inspect_service", `"service": "meshed",`, "40% of requests failed", "grpc_response_status 14")
		call(t, h, "metrics_query", `"query": "http_server_request_duration_seconds",`, "is a native histogram")
	})

	t.Run("one name in several places", func(t *testing.T) {
		h := story(240, func(h history) {
			h.http(`job="cart",namespace="prod"`, 0)
			h.http(`job="cart",namespace="staging"`, 12)
			h.http(`job="pay",cluster="east"`, 12)
			h.http(`job="pay",cluster="west"`, 0)
			h.http(`job="mail"`, 0)
			h.http(`job="mail",env="test"`, 12)
			h.Gauge("ALERTS", `alertname="Errors",alertstate="firing",job="cart",namespace="staging"`, h.values(math.NaN(), 9, 0, 1))
		})
		call(t, h, "investigate", "", "staging/cart", "east/pay", "test/mail", "!prod/cart", "!west/pay", "!. mail")
		call(t, h, "investigate", `"service": "prod/cart",`, "No suspect")
		call(t, h, "inspect_service", `"service": "prod/cart",`, "Errors [ok]", "Alerts [ok]", "!Critical")
		call(t, h, "investigate", `"service": "east/pay",`, "may be east/pay itself, or ", "came at the same time", "!west/")
		call(t, h, "inspect_service", `"service": "cart",`, "prod/cart. OK", "staging/cart. Critical: Errors. Warning: Alerts")
		tooltest.Has(t, tooltest.Call(t, b, "inspect_service", h.args(`"service": "mail",`)).Evidence, `env="", job="mail"`)
		report, err := provider(t, settings).Investigate(t.Context(), Question{Alert: "[FIRING] cart prod", DefaultEnd: h.end})
		if err != nil || !slices.Equal(report.Services, []string{"prod/cart"}) {
			t.Errorf("the alert is about %v (%v)", report, err)
		}
	})

	t.Run("one service with several workloads", func(t *testing.T) {
		h := story(240, func(h history) {
			for _, workload := range []string{"reviews-v1", "reviews-v2", "reviews-v3"} {
				of := `reporter="destination",destination_service_name="reviews",response_code="200",destination_workload="` + workload + `"`
				h.Counter(istioHistogram+"_count", of, h.steady(600))
				h.Counter(istioHistogram+"_sum", of, h.steady(600*250))
				h.Counter(istioHistogram+"_bucket", of+`,le="500"`, h.steady(600))
				h.Counter(istioHistogram+"_bucket", of+`,le="+Inf"`, h.steady(600))
			}
		})
		call(t, h, "service_stats", "", "reviews | 108000 | 0 | 250 | 475 |")
		call(t, h, "inspect_service", `"service": "reviews",`, "Latency [ok]")
	})

	t.Run("several servers", func(t *testing.T) {
		h := story(240, func(h history) { h.http(`job="cart"`, 0) })
		staging, other := promtest.Prometheus(t), newHistory(h.end, 240)
		other.http(`job="cart"`, 12)
		promtest.Write(t, staging, other.Metrics)
		several := settings
		several.Servers = []string{"Staging", "eu-west"}
		err := several.ReadNamed(map[string]string{
			"PROMETHEUS_STAGING_URL": staging, "PROMETHEUS_STAGING_PUBLIC_URL": "https://staging.example/prom",
			"PROMETHEUS_EU_WEST_URL": serveHTTP(t, http.NotFound),
		})
		if err != nil {
			t.Fatal(err)
		}
		b := open(t, several)
		found := tooltest.Call(t, b, "investigate", h.args(""))
		tooltest.Has(t, fmt.Sprint(found.Links), "https://staging.example/prom/graph?")
		tooltest.Has(t, found.Text, "1. staging/cart", "!default/cart", "Not read: Prometheus eu-west answered 404")
		query := `"query": "count(http_request_duration_seconds_count)",`
		tooltest.Has(t, tooltest.Call(t, b, "metrics_query", h.args(query)).Text, `="default"} 2`, `="staging"} 2`, "eu-west answered 404")
		tooltest.Has(t, tooltest.Call(t, b, "metrics_query", h.args(query+`"server": "staging",`)).Text, "staging", "!default", "!404")
		tooltest.Has(t, several.ReadNamed(nil), "set PROMETHEUS_STAGING_URL")
	})

	t.Run("SERVICE_ERRORS names a label that is not there", func(t *testing.T) {
		h := story(240, func(h history) { h.Counter("work_seconds_count", `job="cart",code="200"`, h.steady(600)) })
		own := settings
		own.ServiceMetric, own.ServiceErrors = "work_seconds", `result!="ok"`
		for _, tool := range []string{"service_stats", "inspect_service", "investigate"} {
			args := map[bool]string{true: `"service": "cart",`}[tool != "service_stats"]
			tooltest.Has(t, tooltest.Call(t, open(t, own), tool, h.args(args)).Text, "SERVICE_ERRORS needs the label result", "!100%", "!| 100 |")
		}
		own.ServiceErrors = "5xx"
		tooltest.Has(t, own.Validate(), "give a label matcher")
	})

	t.Run("every name for a critical alert", func(t *testing.T) {
		for _, severity := range []string{"P0", "P1", "sev1", "emergency", "严重"} {
			h := story(240, func(h history) {
				h.http(`job="cart"`, 0)
				h.Gauge("ALERTS", `alertname="Down",alertstate="firing",job="cart",severity="`+severity+`"`, h.values(math.NaN(), 9, 0, 1))
			})
			call(t, h, "inspect_service", `"service": "cart",`, "Alerts [critical]")
		}
	})

	t.Run("three minutes in a week", func(t *testing.T) {
		const week, ago = 7 * 24 * 60, 3*24*60 + 17 // from 11:44 to 11:46
		h := story(2*week, func(h history) {
			h.Counter("http_request_duration_seconds_count", `job="cart",code="200"`, h.values(600, ago, ago-3, 0))
			h.Counter("http_request_duration_seconds_count", `job="cart",code="500"`, h.values(0, ago, ago-3, 600))
			h.Gauge("probe_success", `job="cart"`, h.values(1, ago, ago-3, 0))
			h.Gauge("ALERTS", `alertname="Down",alertstate="firing",job="cart"`, h.values(math.NaN(), ago, ago-3, 1))
		})
		date := h.end.AddDate(0, 0, -3).Format(time.DateOnly)
		call(t, h, "metrics_query", `"query": "probe_success", "window": "7d",`, "Step: 1m.", "min 0 at "+date+" 11:44:00", " 11:44 0;")
		call(t, h, "metrics_chart", `"queries": [{"query": "probe_success"}], "window": "30d",`, "Step: 5m. What lasted less may not show")
		call(t, h, "alerts", `"window": "7d",`, "from "+date+" 11:44:00 to "+date+" 11:47:00", "exact to 1m")
		call(t, h, "investigate", `"window": "7d",`, "from "+date+" 11:43 to "+date+" 11:47, now over", "in steps of 56m")
		call(t, h, "inspect_service", `"service": "cart", "window": "7d",`, "Errors [critical]")
	})

	t.Run("more series than fit", func(t *testing.T) {
		h := story(60, func(h history) {
			for i := range 200 {
				h.Gauge("depth", fmt.Sprintf(`queue="q%d"`, i), h.steady(float64(1000+i)))
			}
			h.Gauge("depth", `queue="grew"`, h.values(2, 10, 0, 90))
			h.Gauge("depth", `queue="gone"`, h.values(500, 10, 0, math.NaN()))
		})
		call(t, h, "metrics_query", `"query": "depth", "window": "1h",`, `"grew"`, `"gone"`, `"q199"`, "not shown")
		call(t, h, "metrics_query", `"query": "depth",`, `"grew"`, `"q199"`, "151 more of 201")
	})

	t.Run("a gap in the monitoring blames nobody", func(t *testing.T) {
		h := story(240, func(h history) {
			for _, job := range []string{"a", "b", "c"} {
				h.Counter("http_requests_total", fmt.Sprintf(`job=%q,code="200"`, job), h.values(600, 30, 20, math.NaN()))
			}
		})
		call(t, h, "investigate", "", "but some is missing", "No service reported anything for 10m", "!\n1. ")
	})

	t.Run("Kubernetes and Docker, with no request metrics", func(t *testing.T) {
		h := story(240, func(h history) {
			pod := `namespace="data",pod="postgres-0"`
			h.Gauge(podInfo, pod+`,node="n1"`, h.steady(1))
			claim := `namespace="data",persistentvolumeclaim="data-postgres-0"`
			h.Gauge("kubelet_volume_stats_capacity_bytes", claim, h.steady(100))
			h.Gauge("kubelet_volume_stats_available_bytes", claim, h.values(50, 20, 0, 0))
			image := pod + `,container="db",image="docker.io/library/postgres:`
			h.Gauge("kube_pod_container_info", image+`16"`, h.values(1, 90, 22, math.NaN()))
			h.Gauge("kube_pod_container_info", image+`17"`, h.values(math.NaN(), 90, 22, 1))
			container := `name="app-worker-1",` + composeService + `="worker"`
			h.Gauge("container_spec_memory_limit_bytes", container, h.steady(100))
			h.Gauge("container_memory_working_set_bytes", container, h.values(40, 15, 0, 97))
			h.Gauge(machineInfo, `instance="10.0.0.7:9100",nodename="db-host"`, h.steady(1))
			h.Gauge("up", `job="node",instance="10.0.0.7:9100"`, h.values(1, 8, 0, 0))
		})
		call(t, h, "investigate", `"service": "postgres",`, "disk data-postgres-0 is full", "rollout 17 → 16", "!worker")
		call(t, h, "investigate", "", ". worker\n   - memory of app-worker-1 40% → 97%", ". db-host\n   - 10.0.0.7:9100 down since")
	})
}
