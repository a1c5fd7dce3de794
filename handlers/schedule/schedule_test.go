package schedule_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/weft/weft/handlers/schedule"
	"github.com/weft/weft/internal/sim/modelsim"
	"github.com/weft/weft/internal/sim/slacksim"
	"github.com/weft/weft/internal/testkit/convtest"
	"github.com/weft/weft/store"
)

const isRun = "This is a run of a schedule"

// world starts on a Friday. Its model passes what follows "plan " to
// schedule_task, and answers a run by the given rules, or else with "Report".
func world(now string, runs ...modelsim.Rule) convtest.Options {
	return convtest.Options{Now: at(now), Env: map[string]string{"SCHEDULE_POLL_INTERVAL": "20ms"}, Rules: append(runs,
		modelsim.Rule{After: "schedule_task", Func: func(r modelsim.Request) modelsim.Reply { return modelsim.Say("Tool said: " + r.Last().Text) }},
		modelsim.Rule{Asked: "plan {", Func: func(r modelsim.Request) modelsim.Reply {
			_, args, _ := strings.Cut(r.Asked(), "plan ")
			return modelsim.Use("schedule_task", args)
		}},
		modelsim.Rule{Asked: isRun, Func: func(r modelsim.Request) modelsim.Reply {
			return modelsim.Say("Report on " + r.Asked()[strings.LastIndex(r.Asked(), " ")+1:])
		}},
		modelsim.Rule{Reply: modelsim.Say("Hello.")})}
}

func at(utc string) time.Time {
	t, err := time.Parse("2006-01-02 15:04", utc)
	if err != nil {
		panic(err)
	}
	return t
}

// plan has a person make a schedule, and returns its id.
func plan(p convtest.Person, args string) string {
	th := p.Say("@weft plan " + args)
	p.ClickOn(th.Expect("Schedule this request"), "Schedule")
	return regexp.MustCompile(`[a-z2-7]{8} is set`).FindString(strings.ReplaceAll(th.Expect("is set").Content(), "`", ""))[:8]
}

// pass sets the clock, and waits until all that is due has run.
func pass(t *testing.T, w *convtest.World, utc string) {
	t.Helper()
	w.SetClock(at(utc))
	w.Until("due schedules to fire", func() bool {
		all, err := store.LoadAll[schedule.Schedule](t.Context(), w.Store, "schedule/id/")
		return err == nil && !slices.ContainsFunc(all, func(s schedule.Schedule) bool { return !s.Due.IsZero() && s.Due.Before(w.Now()) })
	})
	w.Idle()
}

func wantPosts(t *testing.T, w *convtest.World, n int, texts ...string) convtest.Messages {
	t.Helper()
	posts := w.Posted().With(texts...)
	if len(posts) != n {
		t.Fatalf("%d posts with %q, want %d", len(posts), texts, n)
	}
	return posts
}

func TestRunsInTheAskersZoneWhereItWasMade(t *testing.T) {
	t.Parallel()
	convtest.Engines(t, world("2027-01-01 00:30"), func(t *testing.T, w *convtest.World) {
		sione := w.Add(slacksim.User{Name: "sione", TimeZone: "Pacific/Tongatapu"}).In(convtest.Incidents)
		th := sione.Say(`@weft plan {"cron": "0 13 * * *", "prompt": "inspect checkout"}`)
		card := th.Expect("inspect checkout", "Pacific/Tongatapu", "Sat 2027-01-02 13:00 +13", "Sun 2027-01-03 13:00", "Mon 2027-01-04 13:00")
		w.Ana.In(convtest.Incidents).ClickOn(card, "Schedule")
		w.Ana.Private()
		w.Ana.Slash("/weft schedule list")
		w.Ana.Told("no schedules") // not even an admin confirms for somebody else
		sione.ClickOn(card, "Schedule")
		th.Expect("first runs on Sat 2027-01-02 13:00 +13")

		w.Ben.Say("@weft hi").Expect("Hello.")
		pass(t, w, "2027-01-02 00:00")
		report := wantPosts(t, w, 1, "Report on checkout", "set up by sione")[0]
		if report.Channel != convtest.Incidents || report.Thread != "" {
			t.Errorf("posted in %s under %q", report.Channel, report.Thread)
		}
		if n := w.Model.Count(modelsim.Rule{Asked: isRun, Tool: "schedule_task"}); n > 0 {
			t.Error("a run was offered the tool that makes schedules")
		}
		sione.Reply(w.Thread(report), "and why?")
		w.Thread(report).Expect("Hello.")
	})
}

func TestFiresOnceAcrossClockChangesAndReplicas(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		start string
		steps []string
	}{
		"spring": {"2027-03-14 05:00", []string{"2027-03-14 06:30", "2027-03-14 07:00", "2027-03-14 07:30", "2027-03-15 05:00"}},
		"autumn": {"2027-11-07 05:00", []string{"2027-11-07 05:30", "2027-11-07 06:30", "2027-11-07 07:30", "2027-11-08 05:00"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			convtest.Engines(t, world(c.start), func(t *testing.T, w *convtest.World) {
				w.StartBot()
				plan(w.Ben, `{"cron": "30 1 * * *", "prompt": "check early"}`)
				plan(w.Ben, `{"cron": "30 2 * * *", "prompt": "check late"}`)
				for _, step := range c.steps {
					pass(t, w, step)
				}
				wantPosts(t, w, 1, "Report on early")
				wantPosts(t, w, 1, "Report on late")
			})
		})
	}
}

func TestCatchesUpOnceAfterDowntime(t *testing.T) {
	t.Parallel()
	convtest.Engines(t, world("2027-01-01 08:10"), func(t *testing.T, w *convtest.World) {
		plan(w.Ana, `{"cron": "@hourly", "prompt": "check hourly"}`)
		plan(w.Ana, `{"at": "2027-01-02 09:00", "prompt": "check once"}`)
		w.Idle()
		w.Stop()
		w.SetClock(at("2027-01-04 12:10"))
		w.StartBot()
		w.StartBot()
		pass(t, w, "2027-01-04 12:10")
		wantPosts(t, w, 1, "Report on hourly")
		wantPosts(t, w, 1, "Report on once")
		w.Ana.Slash("/weft schedules")
		if list := w.Ana.Told("check hourly", "Mon 2027-01-04 13:00").Content(); strings.Contains(list, "check once") {
			t.Errorf("a one-off outlives its run:\n%s", list)
		}
	})
}

func TestARunThatIsCutOffIsPostedOnce(t *testing.T) {
	t.Parallel()
	gate := modelsim.NewGate()
	opts := world("2027-01-01 08:10", modelsim.Rule{Asked: isRun, Times: 1, Reply: modelsim.Reply{Text: "Never finished", Gate: gate}})
	opts.Env["CLAIM_LEASE"] = "2s"
	w := convtest.Start(t, opts)
	plan(w.Ana, `{"at": "2027-01-01 09:00", "prompt": "check once"}`)
	w.SetClock(at("2027-01-01 09:00"))
	w.Reach(gate)
	w.Restart()
	pass(t, w, "2027-01-01 09:01")
	wantPosts(t, w, 1, "Report on once")
}

func TestAWatchPostsOnlyFindings(t *testing.T) {
	t.Parallel()
	opts := world("2027-01-01 08:10",
		modelsim.Rule{Asked: "It is a watch", Times: 1, Reply: modelsim.Say("**NOTHING_TO_REPORT**.")},
		modelsim.Rule{Asked: "It is a watch", Times: 1, Reply: modelsim.Say("db1 is 97% full.\n\nNOTHING_TO_REPORT")})
	convtest.Engines(t, opts, func(t *testing.T, w *convtest.World) {
		plan(w.Ana, `{"cron": "@hourly", "prompt": "check disk", "watch": true}`)
		before := len(w.Posted())
		pass(t, w, "2027-01-01 09:00")
		wantPosts(t, w, before)
		pass(t, w, "2027-01-01 10:00")
		wantPosts(t, w, 1, "db1 is 97% full")
	})
}

func TestAWatchIsQuietThoughAnExpertHasAnswered(t *testing.T) {
	t.Parallel()
	w := convtest.Start(t, world("2027-01-01 08:10",
		modelsim.Rule{System: "You are the ops expert", Reply: modelsim.Say("No disk is over 90%.")},
		modelsim.Rule{Last: "No disk is over", Reply: modelsim.Say("NOTHING_TO_REPORT")},
		modelsim.Rule{Asked: "It is a watch", Reply: modelsim.Use("dispatchExpertTask", `{"targetExpertId": "ops", "task": "Look", "final": true}`)}))
	plan(w.Ana, `{"cron": "@hourly", "prompt": "check disk", "watch": true}`)
	before := len(w.Posted())
	pass(t, w, "2027-01-01 09:00")
	wantPosts(t, w, before)
}

func TestRefusedProposals(t *testing.T) {
	t.Parallel()
	opts := world("2027-01-01 08:10", modelsim.Rule{Last: "compose", Times: 1,
		Reply: modelsim.Use("schedule_task", `{"cron": "@daily", "prompt": "read https://example.test/?q=secret"}`)})
	opts.Env["SCHEDULES_PER_PERSON"] = "1"
	convtest.Engines(t, opts, func(t *testing.T, w *convtest.World) {
		w.Ana.Say("@weft compose").Expect("nobody pasted")
		if told := w.Posted().Content(); strings.Contains(told, "approv") {
			t.Errorf("the model was told more than the error:\n%s", told)
		}
		w.Ana.Say(`@weft plan {"cron": "*/5 * * * *", "prompt": "p"}`).Expect("the least allowed is 15")
		w.Ana.Say(`@weft plan {"at": "2027-01-01 08:00", "prompt": "p"}`).Expect("past")

		late := w.Ana.Say(`@weft plan {"at": "2027-01-01 08:30", "prompt": "p"}`)
		card := late.Expect("Schedule this request")
		w.Advance(time.Hour)
		w.Ana.ClickOn(card, "Schedule")
		late.Expect("That time has passed")

		plan(w.Ana, `{"cron": "@daily", "prompt": "read https://example.test/status "}`)
		w.Ana.Say(`@weft plan {"cron": "@daily", "prompt": "p"}`).Expect("the most allowed")
	})
}

func TestOnlyTheCreatorAndAdminsManage(t *testing.T) {
	t.Parallel()
	convtest.Engines(t, world("2027-01-01 08:10"), func(t *testing.T, w *convtest.World) {
		secret := w.Slack.AddChannel(slacksim.Channel{Name: "secret", Kind: slacksim.Private, Members: []string{w.Ben.ID}})
		id := plan(w.Ben.In(secret), `{"cron": "@hourly", "prompt": "check merger"}`)
		w.Chen.Slash("/weft schedule delete " + id)
		w.Chen.Told("You have no schedule")

		w.Ana.Slash("/weft schedule list")
		if list := w.Ana.Told(id).Content(); strings.Contains(list, "merger") {
			t.Errorf("an admin reads a private channel's schedule:\n%s", list)
		}
		w.Ana.Click("Pause")
		w.Ana.Told("is paused")
		if lists := w.Ana.Private().With("[Run now]"); len(lists) != 1 || len(lists.With("ana paused it", "[Resume]")) != 1 {
			t.Errorf("the list does not show the pause:\n%s", lists.Content())
		}
		pass(t, w, "2027-01-01 09:00")
		wantPosts(t, w, 0, "Report")

		w.Ana.Slash("/weft Schedule run " + strings.ToUpper(id))
		if report := w.Expect("Report on merger", "set up by ben"); report.Channel != secret {
			t.Errorf("posted in %s", report.Channel)
		}
		w.Ben.Home("check merger", "ana paused it")
		w.Ben.Click("Resume")
		w.Until("Home to show the next run", func() bool {
			view, _ := w.Slack.Home(w.Ben.ID)
			return strings.Contains(view.Content(), "next on Fri 2027-01-01 05:00 EST")
		})
		w.Ben.Say("@weft schedule delete `" + id + "`").Expect("is deleted")
		pass(t, w, "2027-01-01 10:00")
		wantPosts(t, w, 1, "Report")
		w.Ana.Slash("/weft audit schedule")
		w.Ana.Told("approved schedule", "schedule pause", "schedule run", "schedule resume", "schedule delete")
	})
}

func TestPausesAfterThreeFailuresInARow(t *testing.T) {
	t.Parallel()
	fail := modelsim.Reply{Status: 401, Error: "bad key"}
	opts := world("2027-01-01 08:10", modelsim.Rule{Asked: isRun, Times: 2, Reply: fail},
		modelsim.Rule{Asked: isRun, Times: 1, Reply: modelsim.Say("Report")}, modelsim.Rule{Asked: isRun, Reply: fail})
	convtest.Engines(t, opts, func(t *testing.T, w *convtest.World) {
		id := plan(w.Ana, `{"cron": "@hourly", "prompt": "p"}`)
		for range 6 {
			w.Ana.Slash("/weft schedule run " + id)
			w.Idle()
		}
		pass(t, w, "2027-01-01 09:00")
		wantPosts(t, w, 4, "This run failed", "OPENAI_API_KEY")
		wantPosts(t, w, 1, "I have paused schedule", "OPENAI_API_KEY")
	})
}

func TestPausesWhenItsCreatorOrChannelIsGone(t *testing.T) {
	t.Parallel()
	convtest.Engines(t, world("2027-01-01 08:10"), func(t *testing.T, w *convtest.World) {
		const hourly = `{"cron": "@hourly", "prompt": "p"}`
		old, team := slacksim.Channel{Name: "old"}, slacksim.Channel{Name: "team", Kind: slacksim.Private, Members: []string{w.Ana.ID, w.Ben.ID}}
		plan(w.Ben.In(w.Slack.AddChannel(old)), hourly)
		plan(w.Ben.In(w.Slack.AddChannel(team)), hourly)
		plan(w.Add(slacksim.User{Name: "dee"}), hourly)
		plan(w.Add(slacksim.User{Name: "eve"}), hourly)
		w.Idle()
		w.Stop() // a new replica has cached nothing
		old.Archived, team.Members = true, []string{w.Ana.ID}
		w.Slack.AddChannel(old)
		w.Slack.AddChannel(team)
		w.Add(slacksim.User{Name: "dee", Deleted: true})
		eve := w.Add(slacksim.User{Name: "eve", Guest: true})
		w.StartBot()
		w.StartBot()
		pass(t, w, "2027-01-01 09:00")

		for why, where := range map[string]string{
			"archived": w.Slack.DM(w.Ben.ID), "no longer in its private channel": w.Slack.DM(w.Ben.ID),
			"deactivated": convtest.General, "may no longer use me": w.Slack.DM(eve.ID),
		} {
			w.Expect("I have paused", why)
			if notice := wantPosts(t, w, 1, "I have paused", why)[0]; notice.Channel != where {
				t.Errorf("%q was said in %s", why, notice.Channel)
			}
		}
		wantPosts(t, w, 0, "Report")
	})
}

func TestInADirectMessageAndInChinese(t *testing.T) {
	t.Parallel()
	convtest.Engines(t, world("2027-01-01 08:10"), func(t *testing.T, w *convtest.World) {
		th := w.Chen.DM(`请明天提醒我写周报 plan {"at": "2027-01-02 09:00", "prompt": "提醒我写 周报"}`)
		w.Chen.ClickOn(th.Expect("Asia/Shanghai", "周六 2027-01-02 09:00"), "创建")
		th.Expect("已创建")
		pass(t, w, "2027-01-02 01:00")
		if report := wantPosts(t, w, 1, "Report on 周报", "由 chen 创建")[0]; report.Channel != th.Channel {
			t.Errorf("posted in %s", report.Channel)
		}
	})
}

func TestTheAuditLogQuotesOnlyPublicSchedules(t *testing.T) {
	t.Parallel()
	convtest.Engines(t, world("2027-01-01 08:10"), func(t *testing.T, w *convtest.World) {
		secret := w.Slack.AddChannel(slacksim.Channel{Name: "secret", Kind: slacksim.Private, Members: []string{w.Ben.ID}})
		plan(w.Ben, `{"cron": "@daily", "prompt": "check disk"}`)
		plan(w.Ben.In(secret), `{"cron": "@daily", "prompt": "check merger"}`)
		w.Ben.ClickOn(w.Ben.DM(`plan {"cron": "@daily", "prompt": "check salary"}`).Expect("Schedule this request"), "Deny")
		w.Idle()
		for r, err := range store.Scan(t.Context(), w.Store, "audit/") {
			if entry := string(r.Value); err != nil || strings.Contains(entry, "merger") || strings.Contains(entry, "salary") {
				t.Fatalf("the log holds private text (%v): %s", err, entry)
			}
		}
		w.Ana.Slash("/weft audit")
		w.Ana.Told("ben  approved schedule  #general", "check disk",
			"ben  approved schedule  a private conversation ("+secret+")", "ben  denied schedule  a private conversation")
	})
}

func TestEveryOtherWeek(t *testing.T) {
	t.Parallel()
	w := convtest.Start(t, world("2027-01-01 08:10"))
	th := w.Ana.Say(`@weft plan {"cron": "0 9 * * MON", "every_weeks": 2, "prompt": "check sprint"}`)
	w.Ana.ClickOn(th.Expect("every 2 weeks on Monday at 09:00", "2027-01-04", "2027-01-18", "2027-02-01"), "Schedule")
	th.Expect("is set")
	for _, monday := range []string{"2027-01-04", "2027-01-11", "2027-01-18", "2027-01-25"} {
		pass(t, w, monday+" 09:00")
	}
	wantPosts(t, w, 2, "Report on sprint")
}

func TestRecoversFromAWrongClock(t *testing.T) {
	t.Parallel()
	for name, wrong := range map[string]string{"ahead": "2027-01-31 09:10", "behind": "2026-12-01 09:10"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := convtest.Start(t, world("2027-01-01 08:10"))
			plan(w.Ana, `{"cron": "@hourly", "prompt": "check hourly"}`)
			pass(t, w, "2027-01-01 09:00")
			pass(t, w, wrong)
			w.SetClock(at("2027-01-01 09:15"))
			w.Until("the next run to be today's", func() bool {
				all, err := store.LoadAll[schedule.Schedule](t.Context(), w.Store, "schedule/id/")
				return err == nil && !all[0].Due.After(at("2027-01-01 11:00"))
			})
			pass(t, w, "2027-01-01 10:00")
			pass(t, w, "2027-01-01 11:00")
			wantPosts(t, w, 3, "Report on hourly")
		})
	}
}

func TestADoubleClickOnRunNowRunsOnce(t *testing.T) {
	t.Parallel()
	w := convtest.Start(t, world("2027-01-01 08:10"))
	plan(w.Ana, `{"cron": "@daily", "prompt": "check disk"}`)
	w.Ana.Slash("/weft schedule list")
	list := w.Ana.Told("[Run now]")
	w.Ana.ClickOn(list, "Run now")
	w.Ana.ClickOn(list, "Run now")
	wantPosts(t, w, 1, "Report on disk")
	w.Ana.Told("check disk", "run by hand on Fri 2027-01-01 08:10")
	w.Ana.Home("run by hand on")

	w.Advance(time.Minute)
	w.Ana.ClickOn(list, "Run now")
	wantPosts(t, w, 2, "Report on disk")
}

func TestAFailedOneOffOffersACommandThatWorks(t *testing.T) {
	t.Parallel()
	w := convtest.Start(t, world("2027-01-01 08:10", modelsim.Rule{Asked: isRun, Times: 1, Reply: modelsim.Reply{Status: 401}}))
	plan(w.Ana, `{"at": "2027-01-01 09:00", "prompt": "check once"}`)
	pass(t, w, "2027-01-01 09:00")
	if home := w.Ana.Home("check once").Content(); strings.Contains(home, "[Resume]") {
		t.Errorf("there is nothing to resume:\n%s", home)
	}
	offered := regexp.MustCompile(`/weft schedule \w+ \w+`).FindAllString(w.Expect("I have paused").Content(), -1)
	for _, command := range offered {
		w.Ana.Slash(command)
	}
	wantPosts(t, w, 1, "Report on once")
}
