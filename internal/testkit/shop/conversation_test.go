package shop_test

import (
	"bytes"
	"image/png"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/weft/weft/internal/sim/modelsim"
	"github.com/weft/weft/internal/sim/slacksim"
	"github.com/weft/weft/internal/testkit/convtest"
	"github.com/weft/weft/internal/testkit/shop"
)

// pick returns the first group that pattern matches in text.
func pick(pattern, text string) string {
	if found := regexp.MustCompile(pattern).FindStringSubmatch(text); found != nil {
		return found[1]
	}
	return "nothing"
}

func dispatch(expert, task string) modelsim.Reply {
	return modelsim.Use("dispatchExpertTask", map[string]string{"targetExpertId": expert, "task": task})
}

// script names no service and no finding: each step passes on what the last one really found.
func script() []modelsim.Rule {
	const data, inspection = "You are the data expert", "You are the inspection expert"
	from := func(f func(last string) modelsim.Reply) func(modelsim.Request) modelsim.Reply {
		return func(r modelsim.Request) modelsim.Reply { return f(r.Last().Text) }
	}
	return []modelsim.Rule{
		{After: "service_stats", Func: from(func(table string) modelsim.Reply {
			return modelsim.Say("The worst is " + pick(`metric\n(\S+)`, table) + ".")
		})},
		{After: "metrics_chart", Reply: modelsim.Say("Drawn.")},
		{After: "investigate", Func: from(modelsim.Say)},
		{System: inspection, Asked: "why is", Func: from(func(task string) modelsim.Reply {
			return modelsim.Use("investigate", map[string]string{"service": pick(`why is (\w+)`, task)})
		})},
		{Tool: "dispatchExpertTask", Asked: "why is", Func: from(func(request string) modelsim.Reply {
			return modelsim.Use("dispatchExpertTask", map[string]any{"targetExpertId": "inspection", "task": request, "final": true})
		})},
		{After: "inspect_service", Func: from(modelsim.Say)},
		{System: data, Asked: "trend", Reply: modelsim.Use("metrics_chart", `{"queries": [{"query": "sum by (job) (up)"}], "title": "Targets up"}`)},
		{System: data, Asked: "failing", Reply: modelsim.Use("service_stats", `{"sort": "errors"}`)},
		{System: data, Reply: modelsim.Use("service_stats", `{}`)},
		{System: inspection, Func: from(func(task string) modelsim.Reply {
			return modelsim.Use("inspect_service", map[string]string{"service": pick(`Inspect (\w+)`, task)})
		})},
		{Last: "Drawn.", Reply: modelsim.Say("Here is the chart.")},
		{Last: "[Expert inspection: done]", Func: from(func(report string) modelsim.Reply {
			return modelsim.Say(pick(`(?s)(Inspection of .*is attached)`, report))
		})},
		{Last: "[Expert data: done]", Func: from(func(report string) modelsim.Reply {
			return dispatch("inspection", "Inspect "+pick(`The worst is (\w+)`, report)+" and write a report")
		})},
		{Tool: "dispatchExpertTask", Func: from(func(request string) modelsim.Reply { return dispatch("data", request) })},
	}
}

func TestExpertsFindThePlantedFaults(t *testing.T) {
	backends := shop.Start(t)
	start := func(t *testing.T) *convtest.World {
		t.Parallel()
		return convtest.Start(t, convtest.Options{
			Rules: script(),
			Env:   map[string]string{"PROMETHEUS_URL": backends.Prometheus, "ALERTMANAGER_URL": backends.Alertmanager},
		})
	}
	attached := func(t *testing.T, thread convtest.Thread, name string) []byte {
		t.Helper()
		files := thread.Replies().With(name)
		for _, m := range files {
			if len(m.Files) == 1 {
				return m.Files[0].Data
			}
		}
		t.Fatalf("no file %s in the thread", name)
		return nil
	}

	t.Run("the slow service", func(t *testing.T) {
		w := start(t)
		thread := w.Ana.Say("@weft find the slowest service in the last hour, inspect it and give me a report")
		thread.Expect("Inspection of "+shop.Slow, "Critical: Latency", "HighLatency", "No data: Dependencies, Logs", "[Evidence]")
		if report := string(attached(t, thread, "inspection-"+shop.Slow)); !strings.Contains(report, "rollout 1.41.0 → 1.42.0") {
			t.Errorf("the report misses the slowdown:\n%.3000s", report)
		}
		w.Ana.Click("Evidence")
		w.Ana.Told("service_stats", "histogram_quantile", "UTC")
		w.Ana.Told("inspect_service", `job="`+shop.Slow+`"`)
	})

	t.Run("the error spike, asked in Chinese", func(t *testing.T) {
		thread := start(t).Chen.Say("@weft 找出最近一小时 failing 最多的服务，对它做一次巡检，并生成巡检报告")
		thread.Expect("Inspection of "+shop.Failing, "现已恢复", "HighErrorRate")
		if report := string(attached(t, thread, "inspection-"+shop.Failing)); !strings.Contains(report, "服务巡检报告") {
			t.Errorf("the report is not in Chinese:\n%.3000s", report)
		}
	})

	t.Run("under an old alert", func(t *testing.T) {
		w := start(t)
		w.SetClock(backends.Now.Add(-90 * time.Minute))
		thread := w.Add(slacksim.User{Name: "alertmanager", BotID: "BALERTS"}).Say("[FIRING] something is slow")
		w.SetClock(backends.Now)
		w.Ben.Reply(thread, "@weft find the slowest service and inspect it")
		thread.Expect("Inspection of "+shop.Traced, "around the alert") // nothing had been planted yet
	})

	t.Run("the cause, in three model calls", func(t *testing.T) {
		w := start(t)
		thread := w.Ana.Say("@weft why is " + shop.Front + " slow?")
		thread.Expect("The likeliest cause is "+shop.Slow, "rollout 1.41.0 → 1.42.0", "[query]("+backends.Prometheus+"/graph?")
		if _, err := png.Decode(bytes.NewReader(attached(t, thread, "timeline.png"))); err != nil {
			t.Error(err)
		}
		if calls := len(w.Model.Requests()); calls != 3 {
			t.Errorf("it took %d model calls", calls)
		}
	})

	t.Run("links that pass through the brain", func(t *testing.T) {
		w := convtest.Start(t, convtest.Options{Env: map[string]string{"PROMETHEUS_URL": backends.Prometheus}, Rules: []modelsim.Rule{
			{Last: "(link:", Func: func(r modelsim.Request) modelsim.Reply { return modelsim.Say(r.Last().Text) }},
			{Tool: "investigate", Reply: modelsim.Use("investigate", "{}")},
			{Times: 1, Reply: dispatch("inspection", "Find the cause")},
		}})
		w.Ana.Say("@weft what is wrong?").Expect("[Expert inspection: done]", "[query]("+backends.Prometheus+"/graph?")
	})

	t.Run("a trend", func(t *testing.T) {
		thread := start(t).Ben.Say("@weft show the trend of targets")
		thread.Expect("Here is the chart")
		if _, err := png.Decode(bytes.NewReader(attached(t, thread, "targets-up.png"))); err != nil {
			t.Error(err)
		}
	})
}
