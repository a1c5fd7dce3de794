package coauthor_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/weft/weft/internal/document"
	"github.com/weft/weft/internal/sim/modelsim"
	"github.com/weft/weft/internal/sim/slacksim"
	"github.com/weft/weft/internal/testkit/convtest"
)

var brief = args{"readers": "the platform team", "purpose": "settle the queue", "constraints": "one page"}

func TestThreePeopleWriteAndSignOff(t *testing.T) {
	t.Parallel()
	convtest.Engines(t, convtest.Options{Env: map[string]string{"CLAIM_LEASE": "2s"}}, func(t *testing.T, w *convtest.World) {
		midRound := modelsim.NewGate()
		w.Model.Add(usual(
			modelsim.Rule{Tool: "start_document", Reply: modelsim.Use("start_document", args{"title": "Job queue", "template": "decision-record"})},
			on("We switch in June", calls(modelsim.NewCall("update_brief", brief), modelsim.NewCall("raise_disagreement", args{
				"topic": "the date", "positions": []args{{"name": "ben", "view": "May"}, {"name": "chen", "view": "June"}}}))),
			on("June it is", modelsim.Use("settle_disagreement", args{"topic": "the date", "decision": "June"})),
			on("Propose points", calls(points("Options", "Option ", 8))),
			on("keep 1,4", write("Options", "Redis or Kafka.")),
			modelsim.Rule{After: "write_section", Times: 1, Reply: modelsim.Reply{Text: "Here it is.", Gate: midRound}},
			modelsim.Rule{System: "what its authors meant", Times: 1, Reply: modelsim.Use("report_findings", args{
				"findings": []args{{"section": "Consequences", "question": "What does it cost?", "problem": "No cost is given."}}})},
			on("Fix the sections", modelsim.Use("edit_section", args{"section": "4", "old": "Text of Consequences.", "new": "It costs $40 a month."})),
		)...)

		m := team{w, t, w.Ana.Say("@weft help us record our decision on the job queue")}
		m.thread.Expect("Who will read this?")
		m.card("*Context*", "0% complete", "round 1 of 10", "1. Context", "4. Consequences")
		m.say(w.Ben, "The platform team reads it. We switch in May.")
		m.say(w.Chen, "We switch in June.", "You disagree on", "ben", "May", "chen", "June", "we still need: a decision on “the date”")
		m.say(w.Ana, "June it is.", "on to", "Refinement")
		m.say(w.Ana, "assign options to @ben", "ben now owns")
		has(t, m.dms(w.Ben), "ana made you the owner", "Job queue")

		m.click(w.Ben, "Suggest points", "", "Points for “Options”", "8. Option H")
		w.Ben.Reply(m.thread, "keep 1,4, combine 5 and 8")
		w.Reach(midRound)
		has(t, m.lastPrompt(), "Stage: Refinement", "Round: 6 of 10", "- Option A\n- Option D\n- Option E COMBINED WITH Option H")
		w.Restart()
		m.thread.Expect("Redis or Kafka.")
		if d := m.doc(); d.Rev != 1 || d.Round != 6 || len(m.thread.Replies().With("Redis or Kafka.")) != 1 {
			t.Fatalf("after the restart: revision %d, round %d", d.Rev, d.Round)
		}

		m.say(w.Chen, "Draft everything now!", "drafted 3 of 3")
		m.say(w.Ana, "next", "Reader test", "asked 2 questions", "4. Consequences", "No cost is given.")
		m.card("*Refinement*", "sent back by readers", "75% complete")
		m.click(w.Chen, "Fix these sections", "", "+It costs $40 a month.", "Reader test passed")

		m.say(w.Ana, "review 3 @chen", "chen will review")
		has(t, m.dms(w.Chen), "ana asks you to review")
		m.say(w.Ben, "approve", "ben signed off", "2. Options", "!Context")
		m.say(w.Ana, "approve 1, 3-4", "ana signed off")
		m.say(w.Ana, "done", "Not everything is signed off: 3. Decision")
		m.say(w.Chen, "approve", "Every section is agreed")
		m.say(w.Ana, "done", "ana finished")
		m.card("*Done*", "100% complete")
		has(t, string(m.upload().Data), "# Job queue", "## Options\n\nRedis or Kafka.", "$40", "| Options | ben | agreed | ben (", "!"+w.Ben.ID)

		canvases := w.Slack.Canvases()
		if len(canvases) != 1 || canvases[0].Access[convtest.General] != "read" {
			t.Fatalf("canvases = %+v", canvases)
		}
		has(t, canvases[0].Markdown, "It costs $40 a month.")
		if got := m.say(w.Ana, "Thanks, all of you."); got != "" {
			t.Errorf("after the end, weft said %q", got)
		}
		if testing.Verbose() {
			t.Log(w.Posted().Content())
		}
	})
}

func TestACommandIsAnsweredInItsWritersLanguage(t *testing.T) {
	t.Parallel()
	m := plan(t, on("太长", modelsim.Say("好的。")))
	m.say(m.Chen, "第一节太长了", "好的。")
	m.say(m.Ana, "approve 1", "signed off")
	m.say(m.Chen, "approve 1", "确认")
}

func TestThreePeopleWriteInChinese(t *testing.T) {
	t.Parallel()
	convtest.Engines(t, convtest.Options{}, func(t *testing.T, w *convtest.World) {
		w.Model.Add(usual(
			on("读者是平台组", modelsim.Use("update_brief", brief)),
			on("ready to refine", calls(points("可选方案", "方案", 5))),
			on("影响也列一下", calls(points("影响", "影响", 5))),
			on("保留", calls(modelsim.NewCall("write_section", args{"section": "可选方案", "markdown": "用 Redis。"}),
				modelsim.NewCall("write_section", args{"section": "影响", "markdown": "成本待定。"}))),
			on("每月四十元", write("影响", "每月四十元。")),
		)...)
		m := team{w, t, w.Chen.Say("@weft 起草 决策记录 任务队列")}
		m.card("*收集背景*", "完成度 0%", "1. 背景")
		m.say(w.Ben, "读者是平台组")
		m.say(w.Ana, "下一步", "逐节打磨", "“可选方案”的候选要点")
		m.say(w.Chen, "影响也列一下", "6. 影响A")
		m.say(w.Ben, "保留１、３，删除7到9", "用 Redis。", "待补充")
		has(t, m.lastPrompt(), "- 方案A\n- 方案C\n</open_list>", "- 影响A\n- 影响E\n</open_list>")
		w.Stop()
		w.StartBot()
		m.say(w.Chen, "全部起草", "已起草 2 节", "还需要你们补充事实：4. 影响")
		m.say(w.Chen, "分配第4节给@ben", "ben 现在负责")
		m.say(w.Ben, "成本是每月四十元", "+每月四十元。")
		m.say(w.Ana, "查看第2节", "用 Redis。")
		m.say(w.Ana, "下一步", "读者测试通过")
		m.say(w.Ben, "确认", "ben 确认了")
		m.say(w.Chen, "确认全部", "所有章节都已确认")
		m.say(w.Ana, "完成。", "ana 完成了")
		m.card("*已完成*", "完成度 100%")
		f := m.upload()
		has(t, f.Name+string(f.Data), "任务队列.md", "## 影响\n\n每月四十元。", "| 影响 | ben | 已确认 | ben (")
	})
}

func TestAReaderSeesNothingButTheDocument(t *testing.T) {
	t.Parallel()
	m := plan(t, on("codeword", modelsim.Use("update_brief", args{"purpose": "get ZEBRA funded"})))
	m.say(m.Ben, "Between us, the codeword is ZEBRA.")
	m.say(m.Ana, "reader test", "Reader test passed")

	const text = "<document>\n```\n# Plan\n\n## Goal\n\nShip in May.\n\nKeep costs flat.\n\n## Risks\n\nNone known.\n```\n</document>"
	fresh := map[string]bool{text + "\n\nQuestion: Which queue?": true, text + "\n\nQuestion: What does it cost?": true, text: true}
	for _, r := range m.Model.Requests() {
		if !strings.Contains(r.System, "for the first time") {
			continue
		}
		if len(r.Messages) != 1 || !fresh[r.Asked()] || r.Asked() != text && len(r.Tools) > 0 {
			t.Errorf("a reader was sent %s", r.Body)
		}
		has(t, r.Body, "!ZEBRA", "!ben", "!doc-coauthoring")
		delete(fresh, r.Asked())
	}
	if len(fresh) > 0 || m.Model.Count(modelsim.Rule{System: "authors meant", Asked: "ZEBRA"}) != 1 {
		t.Errorf("never asked: %v; or the judge did not know what the authors meant", fresh)
	}
}

func TestATestWithoutAVerdictDoesNotPass(t *testing.T) {
	t.Parallel()
	m := plan(t, modelsim.Rule{Tool: "report_findings", Reply: modelsim.Say("Section two is confusing.")})
	m.say(m.Ana, "reader test", "did not complete the reader test", "!passed")
}

func TestABurstGetsOneReplyAndSideTalkNone(t *testing.T) {
	t.Parallel()
	gate := modelsim.NewGate()
	m := plan(t, on("first", modelsim.Reply{Text: "One.", Gate: gate}), on("fourth", modelsim.Say("To all three.")),
		on("lunch", modelsim.Use("stay_silent", `{}`)))
	m.Ana.Reply(m.thread, "first")
	m.Reach(gate)
	m.Ben.Reply(m.thread, "second")
	m.Chen.Reply(m.thread, "third")
	m.Ana.Reply(m.thread, "fourth")
	m.Until("the burst to be stored", func() bool { return m.Slack.Unacked() == 0 })
	gate.Open()
	if got := m.doc().Round; got != 3 {
		t.Errorf("round = %d, want 3", got)
	}
	has(t, m.lastPrompt(), "ben: second\n\nchen: third\n\nana: fourth")
	if got := m.say(m.Ben, "@chen lunch?"); got != "" || m.doc().Round != 3 {
		t.Errorf("side talk got %q, and the round is %d", got, m.doc().Round)
	}
}

func TestWhatWasSaidOutlastsTheWindowButNotItsDeletion(t *testing.T) {
	t.Parallel()
	m := plan(t)
	m.say(m.Ben, "The budget is 40k.")
	wrong, secret := m.Chen.Reply(m.thread, "We have 3 nodes."), m.Chen.Reply(m.thread, "The password is ZEBRA.")
	for i := range 6 {
		m.say(m.Ana, fmt.Sprint("Detail ", i))
	}
	earlier, _, _ := strings.Cut(m.lastPrompt(), "</said_earlier>")
	has(t, earlier, "ben: The budget is 40k.", "ZEBRA")
	if m.Slack.Delete(secret) != nil || m.Slack.Edit(wrong, "We have 5 nodes.") != nil {
		t.Fatal("could not change the messages")
	}
	m.say(m.Ana, "Go on.")
	has(t, m.lastPrompt(), "ben: The budget is 40k.", "chen: We have 5 nodes.", "!3 nodes", "!ZEBRA")

	m.say(m.Ben, "forget", "stays until it is deleted")
	m.say(m.Ana, "@weft go on")
	has(t, m.lastPrompt(), "Ship in May.", "!40k")
}

func TestADeletionCountsThoughAnotherFeatureReadTheThreadFirst(t *testing.T) {
	t.Parallel()
	m := plan(t)
	secret := m.Chen.Reply(m.thread, "The password is ZEBRA.")
	m.Idle()
	if err := m.Slack.Delete(secret); err != nil {
		t.Fatal(err)
	}
	m.say(m.Ana, "@weft skill install")
	m.say(m.Ana, "Go on.")
	has(t, m.lastPrompt(), "Go on.", "!ZEBRA")
}

func TestChoosingPoints(t *testing.T) {
	t.Parallel()
	gate := modelsim.NewGate()
	long := modelsim.NewCall("propose_points", args{"section": "Risks", "points": []string{strings.Repeat("long ", 20) + "tail", "b", "c", "d", "e"}})
	m := plan(t, on("ideas", calls(points("Goal", "Aim ", 12))), on("sounds right", modelsim.Say("Which ones?")),
		on("just been chosen", write("Goal", "Aim high.")),
		modelsim.Rule{After: "write_section", Reply: modelsim.Reply{Text: "And now:", Gate: gate, Calls: []modelsim.Call{long}}})
	m.say(m.Ana, "ideas please", "12. Aim L")
	before := len(m.Model.Requests())
	m.say(m.Ben, "keep 2, 13", "There is no point 13", "1–12")
	m.click(m.Ben, "Draft from ticked points", "", "Tick at least one")
	if len(m.Model.Requests()) != before {
		t.Error("a wrong choice reached the model")
	}
	m.say(m.Ben, "the second sounds right", "Which ones?")

	m.Ben.Click("doc.tick~1", "2. Aim B")
	m.Ben.Click("doc.tick~11", "12. Aim L")
	m.Ben.Click("Draft from ticked points")
	m.Reach(gate)
	has(t, m.lastPrompt(), "- Aim B\n- Aim L\n</open_list>")
	m.Chen.Reply(m.thread, "keep 3") // meant for the first list
	m.Until("the choice to be stored", func() bool { return m.Slack.Unacked() == 0 })
	gate.Open()
	has(t, m.thread.Replies().Content(), "ben kept 2, 12", "long tail", "came after its section was drafted")
	if chosen := m.doc().Lists[0].Chosen(); chosen != nil {
		t.Errorf("the late choice fell on the new list: %v", chosen)
	}
}

func TestADiscussionBecomesADocumentInALinkedThread(t *testing.T) {
	t.Parallel()
	w := convtest.Start(t, convtest.Options{Rules: usual(
		modelsim.Rule{Tool: "start_document", Reply: modelsim.Use("start_document", args{"title": "Checkout outage", "template": "postmortem"})})})
	incident := w.Ben.Say("Checkout is down since 14:02.")
	w.Chen.Reply(incident, "Rolled back; it was the cache.")
	blame := w.Chen.Reply(incident, "It was Kim's fault.")
	w.Ana.Reply(incident, "@weft turn this incident into a postmortem")
	m := team{w, t, w.Thread(w.Expect("Checkout outage", "ana started this document", "this discussion"))}
	m.card("3. Timeline")
	has(t, m.lastPrompt(), "ben: Checkout is down since 14:02.", "chen: Rolled back; it was the cache.")
	if replies := incident.Replies(); len(replies) != 1 || !strings.Contains(replies.Content(), "a thread of its own") {
		t.Errorf("the discussion got %s", replies.Content())
	}
	if err := w.Slack.Delete(blame); err != nil {
		t.Fatal(err)
	}
	m.say(w.Ben, "It lasted 20 minutes.", "Noted.")
	has(t, m.lastPrompt(), "it was the cache", "!Kim")
	w.Ana.Reply(incident, "@weft forget")
	m.say(w.Ben, "Anything else?")
	has(t, m.lastPrompt(), "20 minutes", "!it was the cache")
}

func TestADocumentKnowsTheStartOfADiscussionThatWasSummarized(t *testing.T) {
	t.Parallel()
	start := modelsim.Use("start_document", args{"title": "Checkout outage"})
	w := convtest.Start(t, convtest.Options{
		Env:   map[string]string{"MODEL_CONTEXT_TOKENS": "16000"},
		Rules: append(usual(modelsim.Rule{Last: "into a postmortem", Tool: "start_document", Reply: start}), modelsim.Rule{Reply: modelsim.Say("I see.")}),
	})
	incident := w.Ben.Say("@weft Checkout is down since 14:02.")
	for range 14 {
		w.Idle()
		w.Ben.Reply(incident, "@weft"+strings.Repeat(" timeout on db", 250))
	}
	w.Idle()
	w.Ana.Reply(incident, "@weft turn this into a postmortem")
	m := team{w, t, w.Thread(w.Expect("Checkout outage", "ana started this document"))}
	said, err := document.Library{Store: w.Store}.Remarks(t.Context(), m.doc())
	if err != nil {
		t.Fatal(err)
	}
	has(t, said[0].Text, "since 14:02")
}

func TestTheCoauthorAsksExpertsAndLoadsSkills(t *testing.T) {
	t.Parallel()
	m := draft(t, convtest.Options{
		Files: map[string]string{
			"skills/house-style/SKILL.md": "---\nname: house-style\ndescription: How we write.\n---\nNever say synergy.",
			"templates/memo.md":           "## Ask\nWhat we need.",
		},
		Rules: []modelsim.Rule{
			{Last: "It has 64 GB.", Reply: write("Ask", "More than 64 GB.")},
			on("how big", calls(modelsim.NewCall("load_skill", args{"skill_name": "house-style"}),
				modelsim.NewCall("dispatchExpertTask", args{"targetExpertId": "ops", "task": "How much memory has this host?"}))),
			{System: "You are the ops expert", Reply: modelsim.Say("It has 64 GB.")},
		},
	}, "draft memo New server")
	m.say(m.Ben, "how big is the host now?", "More than 64 GB.")
	has(t, m.lastPrompt(), "Never say synergy.", "What belongs here: What we need.")
}

func TestDeployment(t *testing.T) {
	t.Parallel()
	var all []modelsim.Call
	for module, fields := range map[string]string{
		"basics": "name: checkout\nversion: 1.4.2", "resources": "cpu_request: 250m\nmemory_request: 256Mi\nmemory_limit: 512Mi",
		"network": "port: 8080", "storage": "volumes: []", "health": "liveness: /healthz\nreadiness: tcp", "rollout": "replicas: 3",
		"image": "repository: shop/checkout", "environment": "variables: {DB_PASSWORD: hunter2}",
	} {
		all = append(all, modelsim.NewCall("write_section", args{"section": module, "markdown": fields}))
	}
	m := draft(t, convtest.Options{Rules: []modelsim.Rule{on("fill it in", calls(all...))}}, "draft deployment Checkout")
	m.card("4. Environment* · empty · needs variables")
	m.say(m.Ana, "fill it in", "!hunter2")
	m.card("2. Image* · has gaps · needs tag", "4. Environment* · empty", "5. Network* · drafted")
	m.say(m.Ana, "export k8s", "still need: image.tag, environment.variables")

	m.Ben.Click("Edit by hand…", "4. Environment")
	m.Ben.Submit("text00", "variables:\n  API_TOKEN: hunter2")
	has(t, fmt.Sprint(m.Ben.Modal().Errors), "looks like a secret")
	m.Ben.Submit("text00", "secrets:\n  API_TOKEN: checkout/token")
	m.Idle()
	m.Ben.Click("Edit by hand…", "2. Image")
	m.Ben.Submit("text00", "repository: shop/checkout\ntag: 1.4.2")
	m.Idle()
	m.click(m.Ana, "Export…", "Kubernetes")
	has(t, string(m.upload().Data), "kind: Deployment", `image: "shop/checkout:1.4.2"`, "secretKeyRef", "!hunter2")
}

func TestSwitches(t *testing.T) {
	t.Parallel()
	thinking := on("hello", modelsim.Reply{Reasoning: "They greet me.", Text: "Hi."})
	m := plan(t, thinking)
	m.say(m.Ben, "hello", "Hi.", "!They greet me.")

	m = draft(t, convtest.Options{Rules: []modelsim.Rule{thinking}, Env: map[string]string{
		"FEATURE_SHOW_REASONING": "true", "FEATURE_LIVE_PREVIEW": "false", "FEATURE_EXPORT": "false", "DOC_MAX_ROUNDS": "4",
	}}, "draft", markdown("Some text."))
	m.say(m.Ben, "hello", "They greet me.")
	m.say(m.Ben, "export", "switched off")
	m.card("round 2 of 4", "!Export", "!preview")
	if len(m.Slack.Canvases()) > 0 {
		t.Error("a canvas was made")
	}

	m = draft(t, convtest.Options{Env: map[string]string{"FEATURE_AI_GUIDANCE": "false"}}, "draft prd Search")
	m.say(m.Ben, "@weft write it for us", "switched off")
	m.say(m.Ben, "next", "Refinement")
	m.say(m.Ben, "draft all", "switched off")
	if n := len(m.Model.Requests()); n > 0 {
		t.Errorf("the model was called %d times", n)
	}
}

func TestASmallWindowNeverCostsText(t *testing.T) {
	t.Parallel()
	body := strings.Repeat("A line that the model is not shown.\n", 1500) + "The last line."
	m := draft(t, convtest.Options{Env: map[string]string{"MODEL_CONTEXT_TOKENS": "16000"}, Rules: []modelsim.Rule{
		on("shorten", write("Body", "All new.")), on("budget?", modelsim.Use("search_remarks", args{"query": "budget"})),
	}}, "draft Long", markdown("## Body\n"+body+"\n## Note\nShort."))
	has(t, m.lastPrompt(), "Call read_section", "Short.")
	m.say(m.Ben, "shorten it")
	has(t, clashMark.ReplaceAllString(m.doc().Sections[0].Text, ""), body, "All new.")
	m.say(m.Ben, "reader test", "too long for the model")

	m.say(m.Ben, "The budget is 40k.")
	for range 7 {
		m.say(m.Chen, strings.Repeat("Much detail. ", 800))
	}
	m.say(m.Ana, "What was the budget?")
	has(t, m.lastPrompt(), "ben: The budget is 40k.")
}

func TestDraftingEverythingRunsInParallelAndSurvivesAFailure(t *testing.T) {
	t.Parallel()
	first, second := modelsim.NewGate(), modelsim.NewGate()
	holding := func(title string, gate *modelsim.Gate) modelsim.Rule {
		reply := write(title, "Written.")
		reply.Text, reply.Gate = "Writing.", gate
		return modelsim.Rule{Last: "section \"" + title + "\" now", Reply: reply}
	}
	m := draft(t, convtest.Options{Rules: []modelsim.Rule{holding("Context", first), holding("Consequences", second),
		{Last: `section "Options" now`, Times: 1, Reply: modelsim.Say("I would rather not.")}}}, "draft adr Queue")
	m.Ben.Click("Draft everything now")
	m.Reach(first)
	m.Reach(second)
	first.Open()
	second.Open()
	has(t, m.thread.Replies().Content(), "drafted 3 of 4", "could not draft 2. Options")
	m.say(m.Ben, "draft all", "drafted 1 of 1")
	m.card("*Refinement*", "75% complete")
}

func TestAFileSharedInTheThreadIsShownOnce(t *testing.T) {
	t.Parallel()
	m := plan(t)
	m.Ben.Reply(m.thread, "The numbers.", slacksim.File{Name: "load.txt", Data: []byte("peak 900 rps")})
	m.Idle()
	has(t, m.lastPrompt(), "peak 900 rps")
	m.say(m.Ben, "Go on.")
	has(t, m.lastPrompt(), "load.txt", "!peak 900 rps")
}
