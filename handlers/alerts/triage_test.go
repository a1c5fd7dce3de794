package alerts_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/weft/weft/internal/sim/modelsim"
	"github.com/weft/weft/internal/testkit/convtest"
	"github.com/weft/weft/internal/testkit/shop"
)

func watch(t *testing.T, opts convtest.Options) (*convtest.World, convtest.Person) {
	t.Helper()
	w := convtest.Start(t, opts)
	monitor := addBot(w, "monitor")
	w.Ben.Say("@weft watch alerts from @monitor").Expect("each new alert from")
	return w, monitor
}

// wantLink checks that a reply with some words links to an earlier alert.
func wantLink(t *testing.T, th convtest.Thread, words string, to convtest.Thread) {
	t.Helper()
	link := "/p" + strings.ReplaceAll(to.TS, ".", "")
	for _, m := range th.Replies().With(words) {
		if strings.Contains(fmt.Sprintf("%s %+v", m.Content(), m.Blocks), link) {
			return
		}
	}
	t.Errorf("no %q with a link to %s in %q", words, link, th.Replies().Content())
}

func TestAReturnOrAnEscalationIsInvestigated(t *testing.T) {
	t.Parallel()
	w, monitor := watch(t, convtest.Options{Rules: world.Rules})
	first := monitor.Say("[FIRING:1] warning: checkout errors at 5%")
	wantReplies(t, first, "Findings.")
	other := monitor.Say("[FIRING:1] disk on db-1 has 10% free")
	other.Replies()
	wantReplies(t, monitor.Say("[RESOLVED] checkout errors"))
	w.Restart()
	w.Advance(40 * time.Minute)

	last := first
	for _, c := range []struct{ alert, answer string }{
		{"[FIRING:1] warning: checkout errors at 5%", "fired again"},
		{"[FIRING:1] warning: checkout errors at 8%", "a repeat"},
		{"[FIRING:1] warning: checkout errors at 11%", "got worse"},
		{"[FIRING:1] critical: checkout errors at 11%", "got worse"},
		{"[FIRING:1] critical: checkout errors at 12%", "a repeat"},
		{"[FIRING:1] critical: checkout errors at 95%", "got worse"},
	} {
		th := monitor.Say(c.alert)
		wantLink(t, th, c.answer, last)
		investigated := len(th.Replies().With("Findings.")) == 1
		if investigated == (c.answer == "a repeat") {
			t.Errorf("%s: %q", c.alert, th.Replies().Content())
		}
		if investigated {
			last = th
		}
	}
	wantLink(t, monitor.Say("[FIRING:1] disk on db-1 has 9% free"), "a repeat", other)
	wantLink(t, monitor.Say("[FIRING:1] disk on db-1 has 3% free"), "got worse", other)
	w.Advance(3 * 24 * time.Hour)
	wantLink(t, monitor.Say("[FIRING:1] checkout errors at 5%"), "fired again", last)
}

func TestAFigureWithNoUnitCanDouble(t *testing.T) {
	t.Parallel()
	w, monitor := watch(t, convtest.Options{Rules: world.Rules})
	for _, alert := range []string{"[FIRING:1] HighErrorRate\nValue: B=%s, C=1", "The load on db-1 is %s"} {
		w.Advance(6 * time.Minute)
		first := monitor.Say(fmt.Sprintf(alert, "5.2"))
		wantReplies(t, first, "Findings.")
		wantLink(t, monitor.Say(fmt.Sprintf(alert, "6.1")), "a repeat", first)
		wantLink(t, monitor.Say(fmt.Sprintf(alert, "95.3")), "got worse", first)
	}
}

func TestGrafanasWholeNumbersAreMeasurements(t *testing.T) {
	t.Parallel()
	w, monitor := watch(t, convtest.Options{Rules: world.Rules})
	first := monitor.Say("[FIRING:1] QueueDepth\nValue: B=22, C=1")
	wantReplies(t, first, "Findings.")
	w.Advance(10 * time.Minute)
	wantLink(t, monitor.Say("[FIRING:1] QueueDepth\nValue: B=23, C=1"), "a repeat", first)
	wantLink(t, monitor.Say("[FIRING:1] QueueDepth\nValue: B=90, C=1"), "got worse", first)
}

func TestOneHostsRecoveryIsNotAnothers(t *testing.T) {
	t.Parallel()
	_, monitor := watch(t, convtest.Options{Rules: world.Rules})
	first := monitor.Say("[FIRING:1] host-1 is down")
	wantReplies(t, first, "Findings.")
	wantReplies(t, monitor.Say("[RESOLVED] host-9 is down"))
	wantLink(t, monitor.Say("[FIRING:1] host-1 is down"), "a repeat", first)
}

func TestACriticalAlertIsNeverSkipped(t *testing.T) {
	t.Parallel()
	w, monitor := watch(t, convtest.Options{Env: map[string]string{"ALERTS_PER_HOUR": "1"}, Rules: world.Rules})
	for _, c := range []struct {
		alert string
		want  []string
	}{
		{"warning: queue is long", []string{"Findings."}},
		{"warning: cache misses", []string{"skipping new ones"}},
		{"non-critical job failed", nil},
		{"severity=critical payments down", []string{"Findings."}},
		{"【严重】数据库不可用", []string{"严重告警"}},
	} {
		w.Advance(6 * time.Minute)
		got := monitor.Say(c.alert).Replies()
		if len(got) != len(c.want) || len(got.With(c.want...)) != len(c.want) {
			t.Errorf("%s: %q, want %q", c.alert, got.Content(), c.want)
		}
	}
	if calls := len(w.Model.Requests()); calls != 2 {
		t.Errorf("%d model calls, want 2", calls)
	}
}

func TestAStormGetsOneInvestigation(t *testing.T) {
	t.Parallel()
	w, monitor := watch(t, convtest.Options{Rules: world.Rules})
	var storm []convtest.Thread
	for i := range 12 {
		storm = append(storm, monitor.Say(fmt.Sprintf("[FIRING] host-%d is down", i)))
	}
	w.Idle()
	storm = append(storm, monitor.Say("Queue is long"))
	var lead convtest.Thread
	for _, th := range storm {
		if len(th.Replies().With("Findings.")) > 0 {
			lead = th
		}
	}
	for _, th := range storm {
		if th.TS != lead.TS {
			wantLink(t, th, "the same incident", lead)
		}
	}
	wantReplies(t, monitor.Say("[FIRING] critical: host-0 database is corrupt"), "Findings.")
}

func TestAStormOfKnownAlertsGetsOneInvestigation(t *testing.T) {
	t.Parallel()
	w, monitor := watch(t, convtest.Options{Rules: world.Rules})
	say := func(state string, host int) convtest.Thread {
		return monitor.Say(fmt.Sprintf("[%s] host-%d is down", state, host))
	}
	for host := range 3 {
		wantReplies(t, say("FIRING", host), "Findings.")
		w.Advance(24 * time.Hour)
	}
	lead := say("FIRING", 0)
	lead.Expect("Findings.")
	wantLink(t, say("FIRING", 1), "the same incident", lead)
	wantLink(t, say("FIRING", 2), "the same incident", lead)

	wantReplies(t, say("RESOLVED", 2))
	wantLink(t, say("FIRING", 2), "fired again", lead) // nobody has looked since it resolved
}

func TestFindingsComeFirstAndNeedNoModel(t *testing.T) {
	t.Parallel()
	env := map[string]string{"PROMETHEUS_URL": shop.Start(t).Prometheus}

	w, monitor := watch(t, convtest.Options{Env: env, Rules: world.Rules})
	slow := monitor.Say("[FIRING:1] HighLatency " + shop.Front)
	slow.Expect("The likeliest cause is "+shop.Slow, "rollout 1.41.0 → 1.42.0")
	slow.Expect("timeline.png")
	slow.Expect("Findings.")
	if asked := w.Model.Requests()[0].Asked(); !strings.Contains(asked, "> The likeliest cause is "+shop.Slow) {
		t.Errorf("the model was not given the findings:\n%s", asked)
	}
	wantLink(t, monitor.Say("Orders time out in "+shop.Slow), "the same incident", slow)
	monitor.Say("[FIRING:1] HighLatency " + shop.Stopped).Expect("The likeliest cause is " + shop.Stopped)

	down := []modelsim.Rule{{Reply: modelsim.Reply{Status: http.StatusUnauthorized}}}
	w, monitor = watch(t, convtest.Options{Env: env, Rules: down})
	alert := monitor.Say("[FIRING:1] HighLatency " + shop.Front)
	alert.Expect("[Retry]")
	w.Ana.Click("Retry")
	if found := alert.Replies().With("The likeliest cause is " + shop.Slow); len(found) != 1 {
		t.Errorf("the findings were posted %d times: %q", len(found), alert.Replies().Content())
	}
}

func TestARetryPostsTheFindingsThatCouldNotBeRead(t *testing.T) {
	t.Parallel()
	prometheus, err := url.Parse(shop.Start(t).Prometheus)
	if err != nil {
		t.Fatal(err)
	}
	var mended atomic.Bool
	gateway := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !mended.Load() {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		httputil.NewSingleHostReverseProxy(prometheus).ServeHTTP(w, r)
	}))
	t.Cleanup(gateway.Close)
	rules := append([]modelsim.Rule{{Times: 1, Reply: modelsim.Reply{Status: http.StatusUnauthorized}}}, world.Rules...)
	w, monitor := watch(t, convtest.Options{Env: map[string]string{"PROMETHEUS_URL": gateway.URL}, Rules: rules})

	alert := monitor.Say("[FIRING:1] HighLatency " + shop.Front)
	alert.Expect("502")
	alert.Expect("[Retry]")
	mended.Store(true)
	w.Ana.Click("Retry")
	alert.Expect("Findings.")
	if found := alert.Replies().With("The likeliest cause is " + shop.Slow); len(found) != 1 {
		t.Errorf("the findings were posted %d times: %q", len(found), alert.Replies().Content())
	}
}
