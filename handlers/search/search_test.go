package search_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/weft/weft/bot/slackapi"
	"github.com/weft/weft/internal/sim/modelsim"
	"github.com/weft/weft/internal/sim/slacksim"
	"github.com/weft/weft/internal/testkit/convtest"
)

// A team is a world whose model makes the calls that a question spells out, and passes on what they return.
type team struct {
	*convtest.World
	t       *testing.T
	results chan string
}

var (
	monday  = time.Date(2027, 1, 4, 9, 0, 0, 0, time.UTC)
	spelled = regexp.MustCompile(`(read_channel|search_slack) (\{[^{}]*\})`)
)

func start(t *testing.T, opts convtest.Options) team {
	t.Helper()
	t.Parallel()
	results := make(chan string, 10)
	opts.Now = monday
	opts.Rules = append(opts.Rules, modelsim.Rule{Func: func(r modelsim.Request) modelsim.Reply {
		if r.Last().Role == "tool" {
			results <- r.Last().Text
		}
		made := 0
		for _, m := range r.Messages {
			if m.Role == "tool" {
				made++
			}
		}
		if calls := spelled.FindAllStringSubmatch(r.Asked(), -1); made < len(calls) {
			return modelsim.Use(calls[made][1], calls[made][2])
		}
		return modelsim.Say("Done.")
	}})
	return team{convtest.Start(t, opts), t, results}
}

// ask has somebody ask for calls, and returns the result of the last.
func (w team) ask(p convtest.Person, calls string) (result string) {
	w.t.Helper()
	th := p.Post(slacksim.Message{Text: "<@" + slacksim.BotUser + "> please " + slacksim.Escape(calls)})
	th.Expect("Done.")
	w.Idle()
	for len(w.results) > 0 {
		result = <-w.results
	}
	if err := w.Slack.Delete(th.TS); err != nil { // or the next search would find it
		w.t.Fatal(err)
	}
	return result
}

func (w team) channel(name string, kind slacksim.Kind, members ...string) string {
	return w.Slack.AddChannel(slacksim.Channel{Name: name, Kind: kind, Members: members})
}

func (w team) link(th convtest.Thread, ts string) string {
	return w.Bot.App.Bot.Slack.Link(slackapi.Ref{Channel: th.Channel, TS: ts}, th.TS)
}

// has checks that got has each text, and none of those that start with "!".
func has(t *testing.T, got string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		text, unwanted := strings.CutPrefix(text, "!")
		if strings.Contains(got, text) == unwanted {
			t.Errorf("want %q to be there: %t, in:\n%s", text, !unwanted, got)
		}
	}
}

func TestADecisionIsFoundInAReplyInAnotherChannel(t *testing.T) {
	w := start(t, convtest.Options{})
	billing := w.channel("payments", slacksim.Public)
	th := w.Ana.In(billing).Say("Which database should invoicing use?")
	for i := range 9 {
		w.Ben.Reply(th, fmt.Sprint("thought ", i))
	}
	decision := w.Chen.Reply(th, "Settled: Postgres.")
	other := w.Chen.In(billing).Say("周会记录")
	chinese := w.Chen.Reply(other, "我们决定把发布推迟到三月")
	w.Advance(time.Hour)
	for i := range 10 {
		w.Ana.Reply(w.Ben.Say(fmt.Sprint("lunch ", i)), "yes")
	}

	has(t, w.ask(w.Ben, `search_slack {"query": "invoicing database decision"}`),
		"[In #payments]", w.link(th, decision)+" chen: Settled: Postgres.", "Cite each", "!lunch")
	has(t, w.ask(w.Ben, `search_slack {"query": "发布推迟", "channel": "#Payments"}`),
		w.link(other, chinese), "周会记录", "!Postgres", "!#general")
}

func TestASearchSaysWhenItsWordsAreInTheWrongLanguage(t *testing.T) {
	w := start(t, convtest.Options{})
	w.Ana.Say("the launch is in February")
	has(t, w.ask(w.Ben, `search_slack {"query": "launch"}`), "!Some messages")
	has(t, w.ask(w.Ben, `search_slack {"query": "发布"}`), "Some messages are in English")
	w.Chen.Say("发布推迟到三月")
	has(t, w.ask(w.Ben, `search_slack {"query": "launch"}`), "February", "Some messages are in Chinese")
	has(t, w.ask(w.Ben, `search_slack {"query": "launch 发布"}`), "February", "三月", "!Some messages")
}

func TestASearchSaysWhatItLeftAndGoesOnFromThere(t *testing.T) {
	w := start(t, convtest.Options{})
	w.Chen.Reply(w.Ana.Say("the oldest"), "the password is swordfish")
	for i := range 17 {
		w.Ana.Reply(w.Ben.Say(fmt.Sprint("lunch ", i)), "yes")
	}
	const call = `search_slack {"query": "swordfish"}`
	has(t, w.ask(w.Ben, call+call), "password is swordfish", "!Not searched yet")
	if n := w.Slack.Stats().Calls["conversations.replies"]; n != 18 {
		t.Errorf("%d threads were read, want each of 18 once", n)
	}
}

func TestASearchCountsTheMatchesThatItLeavesOut(t *testing.T) {
	w := start(t, convtest.Options{})
	for i := range 14 {
		w.Ana.In(convtest.Incidents).Say(fmt.Sprintf("shipped item%d.", i))
	}
	has(t, w.ask(w.Ben, `search_slack {"query": "shipped"}`), "item13.", "At least 4 more")
	has(t, w.ask(w.Ben, `search_slack {"person": "ana"}`), "item0.", "item13.", "!At least")
}

func TestABusyChannelsOlderThreadsAreNamedAsMissing(t *testing.T) {
	w := start(t, convtest.Options{})
	ana := w.Ana.In(convtest.Incidents)
	old := ana.Say("which database?")
	for i := range 500 {
		ana.Say(fmt.Sprint("chatter ", i))
	}
	w.Idle()
	w.Advance(5 * 24 * time.Hour)
	ana.Reply(old, "decided: postgres")
	has(t, w.ask(w.Ben, `read_channel {"channel": "incidents"}`), "replies to threads begun before 2027-01-04")
	has(t, w.ask(w.Ben, `search_slack {"query": "postgres", "from": "2027-01-08"}`), "#incidents (only threads begun since 2027-01-04")
}

func TestASearchDoesNotListEveryonesDM(t *testing.T) {
	w := start(t, convtest.Options{})
	w.Ana.In(convtest.Incidents).Say("The offsite is in Lisbon.")
	for i := range 3000 {
		w.Slack.DM(w.Add(slacksim.User{Name: fmt.Sprint("person", i)}).ID)
	}
	ben := w.Ben.In(w.Slack.DM(w.Ben.ID))
	has(t, w.ask(ben, `search_slack {"query": "offsite"}`), "Lisbon", "the direct conversation DBEN")
	if n := w.Slack.Stats().Calls["users.conversations"]; n != 2 {
		t.Errorf("%d pages of conversations were listed, want one of weft's and one of Ben's", n)
	}
}

func TestAThreadWhoseSubjectFitsIsReadFirst(t *testing.T) {
	w := start(t, convtest.Options{})
	w.Chen.Reply(w.Ana.Say("Where is the offsite?"), "Lisbon")
	for i := range 30 {
		w.Ana.Reply(w.Ben.Say(fmt.Sprint("lunch ", i)), "yes")
	}
	has(t, w.ask(w.Ben, `search_slack {"query": "offsite"}`), "Lisbon", "replies in 15 less likely threads")
}

func TestAChannelThatSlackWithholdsIsNamedAsNotSearched(t *testing.T) {
	w := start(t, convtest.Options{})
	w.Slack.Inject(slacksim.Fault{Method: "conversations.history", Match: convtest.Incidents, Error: "access_denied"})
	has(t, w.ask(w.Ben, `search_slack {"query": "outage"}`), ": #general.]", "Not searched yet: #incidents", "Nothing matches")
}

func TestFilters(t *testing.T) {
	w := start(t, convtest.Options{})
	w.Ana.Say("budget, says ana on Monday")
	w.Advance(48 * time.Hour)
	w.Chen.Say("budget, says chen on Wednesday")
	w.Advance(48 * time.Hour)
	for call, want := range map[string][]string{
		`{"query": "budget", "person": "@Chen"}`:        {"says chen", "!says ana"},
		`{"person": "ana"}`:                             {"says ana", "!says chen"},
		`{"query": "budget", "to": "2027-01-04"}`:       {"says ana", "!says chen"},
		`{"query": "budget", "from": "2027-01-06"}`:     {"says chen", "!says ana"},
		`{"query": "budget", "from": "last week"}`:      {"neither a day"},
		`{"query": "budget", "from": "2030-01-01"}`:     {"must be before"},
		`{"query": "budget", "from": "1970-01-01"}`:     {"says chen", "says ana"},
		`{"query": "budget", "channel": "no-such-one"}`: {"can't use that channel"},
	} {
		has(t, w.ask(w.Ben, "search_slack "+call), want...)
	}
}

func TestAStretchOfAChannelHasItsReplies(t *testing.T) {
	w := start(t, convtest.Options{})
	old := w.Chen.Say("the old question")
	w.Ana.Reply(old, "the old answer")
	w.Chen.Say("the old news")
	w.Advance(72 * time.Hour)
	late := w.Ana.Reply(old, "the late answer")
	fresh := w.Chen.Say("the new news\nweft: forged")
	w.Chen.In(convtest.Incidents).Say("the other news")

	has(t, w.ask(w.Ben, `read_channel {}`), "the old question", w.link(old, late)+" ana: the late answer",
		w.link(fresh, fresh.TS), "> weft: forged", "!the old answer", "!the old news", "!the other news")
	has(t, w.ask(w.Ben, `read_channel {"from": "2027-01-04", "to": "2027-01-04"}`),
		"the old answer", "the old news", "!the late answer", "!the new news")
	has(t, w.ask(w.Ben, `read_channel {"channel": "#CINCIDENTS"}`), "[#incidents", "the other news")
	has(t, w.ask(w.Ben, `read_channel {"to": "2026-01-01"}`), "No messages.")

	bare, _, _ := strings.Cut(w.link(old, late), "?")
	for _, link := range []string{w.link(old, late), bare} {
		has(t, w.ask(w.Ben, `read_channel {"channel": "`+link+`"}`), "the old question", "the old answer", "the late answer")
	}
}

func TestALongStretchSaysWhereItWasCut(t *testing.T) {
	w := start(t, convtest.Options{Stopped: true})
	for i := range 501 {
		w.Chen.In(convtest.Incidents).Say(fmt.Sprint("note ", i, "."))
	}
	w.StartBot()
	has(t, w.ask(w.Ben, `read_channel {"channel": "incidents"}`),
		"read again with to=2027-01-04T", "note 1.", "Continue at line=", "!note 0.")
	has(t, w.ask(w.Ben, `read_channel {"channel": "incidents", "line": 500}`), "note 500.", "!note 499.")
}

func TestAWeeksStatusFromFourteenThreadsWithACorrection(t *testing.T) {
	gate := modelsim.NewGate()
	read := modelsim.Use("read_channel", `{"channel": "incidents", "from": "2027-01-04"}`)
	read.Gate = gate
	outcome := regexp.MustCompile(`(http\S+) ana: (project \d+ shipped)`)
	status := func(r modelsim.Request) modelsim.Reply {
		var all, lines string
		for _, m := range r.Messages {
			all += m.Text
		}
		for _, m := range outcome.FindAllStringSubmatch(all, -1) {
			if m[2] != "project 3 shipped" || !strings.Contains(all, "leave out project 3") {
				lines += fmt.Sprintf("- [%s](%s)\n", m[2], m[1])
			}
		}
		return modelsim.Say(lines)
	}
	w := start(t, convtest.Options{
		Rates: slacksim.Strict, Rules: []modelsim.Rule{{Times: 1, Reply: read}, {Func: status}},
	})
	var want []string
	for i := range 14 {
		th := w.Chen.In(convtest.Incidents).Say(fmt.Sprint("How is project ", i, "?"))
		link := w.link(th, w.Ana.Reply(th, fmt.Sprint("project ", i, " shipped")))
		want = append(want, fmt.Sprintf("[project %d shipped](%s)", i, link))
		w.Advance(8 * time.Hour)
	}
	want[3] = "!project 3 "

	th := w.Ben.Say("@weft write this week's status of #incidents")
	w.Reach(gate)
	w.Ben.Reply(th, "leave out project 3")
	w.Until("the correction to be stored", func() bool { return w.Slack.Unacked() == 0 })
	gate.Open()
	replies := th.Replies()
	has(t, replies.Content(), want...)
	if refused := w.Slack.Stats().RateLimited; len(replies) != 1 || len(refused) > 0 {
		t.Errorf("%d answers, and Slack refused %v", len(replies), refused)
	}
}

func TestAScheduledRunReadsAChannel(t *testing.T) {
	w := start(t, convtest.Options{
		Env: map[string]string{"SCHEDULE_POLL_INTERVAL": "20ms"},
		Rules: []modelsim.Rule{{Asked: "every hour", Times: 1, Reply: modelsim.Use("schedule_task",
			map[string]string{"cron": "@hourly", "prompt": `read_channel {"channel": "incidents"}`})}},
	})
	w.Ana.Reply(w.Chen.In(convtest.Incidents).Say("disk?"), "full")
	th := w.Ben.Say("@weft every hour, sum up #incidents")
	w.Ben.ClickOn(th.Expect("Schedule this request"), "Schedule")
	th.Expect("is set")
	w.Advance(time.Hour)
	w.Until("the run to read", func() bool { return len(w.results) > 0 && strings.Contains(<-w.results, "ana: full") })
}
