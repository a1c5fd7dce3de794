package coauthor_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/weft/weft/internal/sim/modelsim"
	"github.com/weft/weft/internal/testkit/convtest"
)

func TestTheBriefLosesNothingUntilItIsCorrected(t *testing.T) {
	t.Parallel()
	m := plan(t, on("one page", modelsim.Use("update_brief", brief)),
		on("Friday", modelsim.Use("update_brief", args{"constraints": "by Friday", "readers": "the platform team"})),
		on("anything goes", modelsim.Use("update_brief", args{"constraints": "none", "replace": true})))
	m.say(m.Ana, "Keep it to one page.")
	m.say(m.Ben, "It is due on Friday.")
	if b := m.doc().Brief; b.Constraints != "one page; by Friday" || b.Readers != "the platform team" {
		t.Errorf("brief = %+v", b)
	}
	m.say(m.Ana, "After all, anything goes.")
	if b := m.doc().Brief; b.Constraints != "none" || b.Purpose != "settle the queue" {
		t.Errorf("corrected brief = %+v", b)
	}
}

func TestAChoiceBeforeAnyListIsNotForTheNextOne(t *testing.T) {
	t.Parallel()
	m := plan(t, on("keep 1-3", modelsim.Reply{Text: "There was no list yet.", Calls: []modelsim.Call{points("Goal", "Aim ", 5)}}))
	m.say(m.Ana, "keep 1-3, drop 4", "There was no list yet.", "5. Aim E")
	m.say(m.Ben, "Go on.")
	has(t, m.lastPrompt(), "ana: keep 1-3, drop 4\n[weft has dealt with this choice", "!Chosen, to write from")
}

func TestAChoiceIsAnsweredAfterACrash(t *testing.T) {
	t.Parallel()
	gate := modelsim.NewGate()
	m := draft(t, convtest.Options{Env: map[string]string{"CLAIM_LEASE": "2s"}, Rules: []modelsim.Rule{
		on("just been chosen", write("Options", "Redis or Kafka.")),
		on("more ideas", calls(points("Decision", "Way ", 5))), on("ideas", calls(points("Options", "Option ", 5))),
		{After: "write_section", Times: 1, Reply: modelsim.Reply{Text: "Here it is.", Gate: gate}},
	}}, "draft adr Queue")
	m.say(m.Ana, "ideas please")
	m.say(m.Ana, "more ideas please")
	m.Ben.Reply(m.thread, "keep 1, 2")
	m.Reach(gate)
	m.Restart()
	has(t, m.thread.Replies().Content(), "Redis or Kafka.", "!There is no point")
}

func TestARoundThatWasHandedOverCountsAsShown(t *testing.T) {
	t.Parallel()
	gate := modelsim.NewGate()
	both := calls(write("Context", "Jobs get lost.").Calls[0], points("Options", "Option ", 5))
	m := draft(t, convtest.Options{Env: map[string]string{"SHUTDOWN_GRACE": "100ms"}, Rules: []modelsim.Rule{
		on("ideas", held(both, gate)), on("just been chosen", write("Options", "Redis or Kafka.")),
	}}, "draft adr Queue")
	m.Ana.Reply(m.thread, "ideas please")
	m.Reach(gate)
	m.Stop()
	gate.Open()
	m.StartBot()
	m.thread.Expect("Jobs get lost.", "5. Option E")
	m.say(m.Ben, "approve context", "ben signed off")
	m.say(m.Ben, "keep 1, 2", "Redis or Kafka.")
}

func TestTheModelIsToldWhenTheStageWillMove(t *testing.T) {
	t.Parallel()
	const warning = "weft moves on to Refinement"
	m := plan(t, on("one page", modelsim.Use("update_brief", args{"kind": "plan", "readers": "us", "purpose": "agree", "constraints": "none"})))
	m.say(m.Ana, "Hello.")
	has(t, m.lastPrompt(), "!"+warning)
	m.say(m.Ana, "Keep it to one page.", "on to")
	has(t, m.lastPrompt(), warning)
	m.say(m.Ana, "back")
	m.say(m.Ana, "One more thing.")
	has(t, m.lastPrompt(), "!"+warning)
}

func TestOnlyTheCoauthorGetsItsSkillAndNoPromptNamesAToolThatItLacks(t *testing.T) {
	t.Parallel()
	m := draft(t, convtest.Options{Rules: []modelsim.Rule{
		{Tool: "start_document", Reply: modelsim.Use("start_document", args{"title": "Queue", "template": "adr"})},
		{System: "You are the ops expert", Reply: modelsim.Say("64 GB.")},
		on("how big", modelsim.Use("dispatchExpertTask", args{"targetExpertId": "ops", "task": "Use the doc-coauthoring skill."})),
	}}, "help us write a decision record")
	m.say(m.Ben, "how big is the host?")
	m.say(m.Ben, "draft all", "drafted 4 of 4")
	m.say(m.Ben, "reader test", "passed")
	for _, r := range m.Model.Requests() {
		if writer := r.Offers("write_section"); writer != strings.Contains(r.System, "doc-coauthoring") {
			t.Errorf("writer: %v, but the prompt is %s", writer, r.System)
		}
		for _, name := range []string{"stay_silent", "load_skill", "start_document", "update_brief", "propose_points", "edit_section", "set_outline"} {
			if r.Offers("write_section") && !r.Offers(name) && strings.Contains(r.Body, name) {
				t.Errorf("%s is named but not offered", name)
			}
		}
	}
}

func TestWhatWasReadInAnEarlierRoundDoesNotCountAsRead(t *testing.T) {
	t.Parallel()
	body := strings.Repeat("A line that the model is not shown.\n", 230) + "The last line."
	m := draft(t, convtest.Options{Env: map[string]string{"MODEL_CONTEXT_TOKENS": "16000"}, Rules: []modelsim.Rule{
		on("shorten", write("1", "All new.")), on("look at", modelsim.Use("read_section", args{"section": "1"})),
	}}, "draft Long", markdown("## A\n"+body+"\n## B\n"+body+"\n## C\n"+body+"\n## D\n"+body))
	m.say(m.Ben, "look at the first")
	m.say(m.Ben, "shorten it")
	has(t, clashMark.ReplaceAllString(m.doc().Sections[0].Text, ""), body, "All new.")
}

func TestTheCanvasGetsNoImageOrMentionAndCodeAsItIs(t *testing.T) {
	t.Parallel()
	const code = "`vec![1][0]`\n\n```\nvec![2](x)\n```"
	m := draft(t, convtest.Options{}, "draft Notes", markdown("## A\n![a[b]](@UBEN) ![\\]](https://example.com/a.png) ![ref]\n\n[ref]: https://example.com/b.png\n\n"+code))
	prose, _, found := strings.Cut(m.Slack.Canvases()[0].Markdown, code)
	if !found || strings.Contains(prose, "![") {
		t.Errorf("the canvas has %q", m.Slack.Canvases()[0].Markdown)
	}
}

func TestADraftFullOfMentionsCostsFewLookUps(t *testing.T) {
	t.Parallel()
	var ids strings.Builder
	for i := range 400 {
		fmt.Fprintf(&ids, "<@U%07d> ", i)
	}
	m := draft(t, convtest.Options{}, "draft Roll", markdown("## Ask <@UBEN>\n<@UCHEN> "+ids.String()))
	if n := m.Slack.Stats().Calls["users.info"]; n > 110 {
		t.Errorf("one preview looked up %d people", n)
	}
	m.say(m.Ana, "export")
	has(t, string(m.upload().Data), "## Ask @ben", "@chen", "@U0000399", "!<@")
}

func TestDroppingEveryPointIsAChoice(t *testing.T) {
	t.Parallel()
	m := plan(t, on("ideas", calls(points("Goal", "Aim ", 5))))
	m.say(m.Ana, "ideas please")
	has(t, m.say(m.Ana, "drop all")+m.lastPrompt(), "Every point was dropped")
}
