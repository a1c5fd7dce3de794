package home_test

import (
	"strings"
	"testing"
	"testing/synctest"

	"github.com/weft/weft/internal/sim/modelsim"
	"github.com/weft/weft/internal/sim/slacksim"
	"github.com/weft/weft/internal/testkit/convtest"
)

var world = convtest.Options{Rules: []modelsim.Rule{
	{Last: "Not run yet", Reply: modelsim.Say("Please confirm.")},
	{Asked: "daily", Reply: modelsim.Use("schedule_task", `{"cron": "@daily", "prompt": "check the merger <!channel>"}`)},
	{Asked: "remember", Reply: modelsim.Use("remember", `{"note": "the merger is in May"}`)},
}}

func TestHomeShowsOnlyTheViewersOwnChannels(t *testing.T) {
	t.Parallel()
	convtest.Engines(t, world, func(t *testing.T, w *convtest.World) {
		secret := slacksim.Channel{Name: "secret", Kind: slacksim.Private, Members: []string{w.Ben.ID, w.Chen.ID}}
		ben := w.Ben.In(w.Slack.AddChannel(secret))
		th := ben.Say("@weft do it daily")
		ben.ClickOn(th.Expect("Schedule this"), "Schedule")
		th.Expect("is set")
		ben.Say("@weft remember this").Expect("Please confirm.")
		ben.DM("remember this").Expect("Please confirm.")
		ben.Home("Things to try", "Waiting for approval (2)", "the merger is in May", "Open the request", "check the merger <!channel>", "Your tokens",
			"Experts", "ops", "skill-authoring")

		secret.Members = []string{w.Chen.ID}
		w.Slack.AddChannel(secret)
		if page := ben.Home("Waiting for approval (1)", "a direct message").Content(); strings.Contains(page, "check the merger") {
			t.Errorf("Ben has left, and sees:\n%s", page)
		}
		for _, other := range []convtest.Person{w.Ana, w.Chen} {
			if page := other.Home("Things to try").Content(); strings.Contains(page, "merger") {
				t.Errorf("%s sees:\n%s", other.ID, page)
			}
		}
	})
}

func TestASlowDrawingDoesNotCoverANewerOne(t *testing.T) {
	convtest.Virtual(t, world, func(t *testing.T, w *convtest.World) {
		release := make(chan struct{})
		w.Slack.Inject(slacksim.Fault{Method: "views.publish", Hook: func() { <-release }})
		w.Slack.OpenHome(w.Ben.ID)
		synctest.Wait()

		w.Ben.Say("@weft remember this").Expect("Please confirm.")
		w.Slack.OpenHome(w.Ben.ID)
		synctest.Wait()
		close(release)
		w.Idle()

		if view, _ := w.Slack.Home(w.Ben.ID); !strings.Contains(view.Content(), "Waiting for approval (1)") {
			t.Errorf("Home lacks the request:\n%s", view.Content())
		}
	})
}

func TestASectionThatFailsLeavesTheRest(t *testing.T) {
	t.Parallel()
	w := convtest.Start(t, world)
	w.Ben.Say("@weft remember this").Expect("Please confirm.")
	w.Slack.Inject(slacksim.Fault{Method: "users.conversations", Times: slacksim.Always, Error: "missing_scope"})
	if page := w.Ben.Home("could not be loaded", "Your tokens").Content(); strings.Contains(page, "merger") {
		t.Errorf("shown without a check of the channel:\n%s", page)
	}
}
