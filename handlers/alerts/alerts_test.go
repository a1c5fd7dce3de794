package alerts_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/weft/weft/internal/sim/modelsim"
	"github.com/weft/weft/internal/sim/slacksim"
	"github.com/weft/weft/internal/testkit/convtest"
)

var world = convtest.Options{Env: map[string]string{"ALERTS_PER_HOUR": "3"}, Rules: []modelsim.Rule{
	{Asked: "is an alert", Reply: modelsim.Say("Findings.")}, {Reply: modelsim.Say("Hello.")},
}}

func addBot(w *convtest.World, name string) convtest.Person {
	return w.Add(slacksim.User{Name: name, BotID: "B" + strings.ToUpper(name)})
}

func wantReplies(t *testing.T, th convtest.Thread, want ...string) {
	t.Helper()
	got := th.Replies()
	if len(got) != len(want) || len(got.With(want...)) != len(want) {
		t.Fatalf("replies: %q, want %q", got.Content(), want)
	}
}

func TestOnlyTheNamedBotsNewAlertsAreInvestigated(t *testing.T) {
	t.Parallel()
	convtest.Engines(t, world, func(t *testing.T, w *convtest.World) {
		w.StartBot()
		monitor, deploys := addBot(w, "monitor"), addBot(w, "deploys")
		w.Ben.Say("@weft watch alerts").Expect("No bot has posted")
		wantReplies(t, monitor.Say("Before anyone opted in"))
		deploys.Say("Deployed")
		w.Ben.Say("@weft watch alerts").Expect("Several bots", "monitor", "deploys")
		w.Ben.Say("@weft watch alerts from @chen").Expect("not a bot")
		w.Ben.Say("@weft watch alerts for checkout and tell me").Expect("Hello.")
		w.Ben.Say("@weft Watch alerts from @monitor").Expect("each new alert from", "monitor")

		alert := monitor.Post(slacksim.Message{Attachments: []slacksim.Attachment{{Blocks: slacksim.Blocks{
			{Type: "section", Text: slacksim.Text{Type: "mrkdwn", Text: "[FIRING:1] checkout errors at 5%"}}}}}})
		w.Slack.Redeliver(alert.TS)
		wantReplies(t, alert, "Findings.")
		wantReplies(t, monitor.Say("[FIRING:2] checkout errors at 9%"), "a repeat")
		wantReplies(t, monitor.Say("[RESOLVED] checkout errors"))
		wantReplies(t, deploys.Say("Deploy failed"))
		wantReplies(t, monitor.In(convtest.Incidents).Say("Disk full"))

		asked := slices.DeleteFunc(w.Model.Requests(), func(r modelsim.Request) bool { return !strings.Contains(r.Asked(), "is an alert") })
		if len(asked) != 1 || !strings.Contains(asked[0].Asked(), "checkout errors at 5%") {
			t.Fatalf("%d investigations, or the model did not see the alert", len(asked))
		}
		if r := asked[0]; r.Offers("schedule_task") || r.Offers("remember") || r.Offers("read_link") || r.Offers("start_document") {
			t.Errorf("an investigation may use %v", r.Tools)
		}
		w.Ben.Reply(alert, "@weft since when?")
		alert.Expect("Hello.")

		w.Advance(time.Hour)
		monitor.Say("[FIRING:1] checkout errors at 5%").Expect("Findings.")
		w.Ben.Slash("/weft unwatch alerts")
		w.Ben.Told("no longer")
		wantReplies(t, monitor.Say("Disk full"))
	})
}

func TestABotThatAnswersEveryReplyCannotKeepWeftTalking(t *testing.T) {
	t.Parallel()
	convtest.Engines(t, world, func(t *testing.T, w *convtest.World) {
		echo := addBot(w, "echo")
		echo.Say("Hello")
		w.Idle() // or it may arrive after the command, and count as an alert
		w.Ben.Say("@weft watch alerts").Expect("each new alert from", "echo")
		for i, want := range [][]string{{"Findings."}, {"Findings."}, {"Findings."}, {"skipping new ones"}, nil, nil} {
			w.Advance(6 * time.Minute) // or they would be one storm
			th := echo.Say(fmt.Sprintf("@weft host-%d is down", i))
			th.Replies()
			echo.Reply(th, "@weft tell me more")
			wantReplies(t, th, want...)
		}
	})
}

func TestAnAlertThatOnlyStartsLikeARecoveryIsInvestigated(t *testing.T) {
	t.Parallel()
	w := convtest.Start(t, world)
	monitor := addBot(w, "monitor")
	w.Ben.Say("@weft watch alerts from @monitor").Expect("each new alert from")
	for _, text := range []string{"Recovered: disk", ":white_check_mark: *OK* disk", "Resolved - disk", "Resolved #12", "OK\ndisk", "[已恢复] 磁盘"} {
		wantReplies(t, monitor.Say(text))
	}
	for _, text := range []string{"Recovered panic in checkout", "[ok-gateway] is down", "ok.example.test is down"} {
		w.Advance(6 * time.Minute)
		wantReplies(t, monitor.Say(text), "Findings.")
	}
}
