package coauthor_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/weft/weft/internal/sim/modelsim"
	"github.com/weft/weft/internal/sim/slacksim"
	"github.com/weft/weft/internal/testkit/convtest"
)

// librarian is a brain that searches for what follows "find", and passes on what follows "continue".
var librarian = []modelsim.Rule{
	{Tool: "start_document", When: func(r modelsim.Request) bool { return r.Last().Role == "tool" },
		Func: func(r modelsim.Request) modelsim.Reply { return modelsim.Say("Result: " + r.Last().Text) }},
	{Tool: "start_document", Func: func(r modelsim.Request) modelsim.Reply {
		if _, rest, ok := strings.Cut(r.Asked(), "continue "); ok {
			id, request, _ := strings.Cut(rest, " ")
			return modelsim.Use("continue_document", args{"id": id, "request": request})
		}
		_, query, _ := strings.Cut(r.Asked(), "find")
		return modelsim.Use("read_document", args{"query": query})
	}},
}

func TestTheBrainFindsADocumentByItsText(t *testing.T) {
	t.Parallel()
	m := plan(t, librarian...)
	m.Ana.Say("@weft 起草 任务队列", markdown("## 决定\n我们改用消息总线。")).Replies()
	has(t, m.Ben.In(convtest.Incidents).Say("@weft find cost").Replies().Content(), "Ship in May.", "/archives/", "!任务队列")
	has(t, m.Ben.DM("find 总线").Replies().Content(), "我们改用消息总线。", "!Plan")
	has(t, m.Ben.DM("find").Replies().Content(), "任务队列", "Plan")
	has(t, m.Ben.DM("find zebra").Replies().Content(), "None fits", "任务队列", "still a draft", "!Ship in May.")
}

func TestToolsToFindADocumentWaitForTheFirst(t *testing.T) {
	t.Parallel()
	w := convtest.Start(t, convtest.Options{Rules: usual(modelsim.Rule{Tool: "start_document", Reply: modelsim.Say("Hi.")})})
	offered := func() bool {
		w.Ben.DM("hello").Replies()
		requests := w.Model.Requests()
		return requests[len(requests)-1].Offers("read_document")
	}
	before := offered()
	w.Ana.Say("@weft draft Plan").Replies()
	if after := offered(); before || !after {
		t.Errorf("offered before the first document: %v, and after it: %v", before, after)
	}
}

func TestDocumentsLeakToNobodyWhoCannotReadTheirChannel(t *testing.T) {
	t.Parallel()
	w := convtest.Start(t, convtest.Options{Rules: usual(librarian...), Env: map[string]string{"ALLOW_GUESTS": "true"}})
	guest := w.Add(slacksim.User{Name: "gus", Guest: true})
	private := func(name string, members ...string) string {
		return w.Slack.AddChannel(slacksim.Channel{Name: name, Kind: slacksim.Private, Members: members})
	}
	deal, vendors := private("deal", w.Ana.ID, w.Chen.ID), private("vendors", w.Ana.ID, guest.ID)
	staff := w.Slack.AddChannel(slacksim.Channel{Name: "staff", Members: []string{w.Ana.ID}})
	dm := w.Slack.DM(w.Ana.ID)
	ids := map[string]string{}
	for word, channel := range map[string]string{"MERGER": deal, "DIARY": dm, "HANDBOOK": staff} {
		ids[word] = team{w, t, w.Ana.In(channel).Say("@weft draft "+word, markdown("The secret is "+word))}.doc().ID()
	}

	for _, c := range []struct {
		asker   convtest.Person
		mayRead string
	}{
		{w.Ana.In(staff), "HANDBOOK"},
		{w.Ana.In(deal), "MERGER HANDBOOK"},
		{w.Ana.In(dm), "MERGER DIARY HANDBOOK"},
		{w.Ben.In(w.Slack.DM(w.Ben.ID)), "HANDBOOK"},
		{w.Ana.In(vendors), ""},
	} {
		found := c.asker.Say("@weft find secret").Replies().Content()
		for word, id := range ids {
			if strings.Contains(c.mayRead, word) {
				has(t, found, word)
				continue
			}
			read, continued := c.asker.Say("@weft find "+id), c.asker.Say("@weft continue "+id)
			has(t, found+read.Replies().Content()+continued.Replies().Content(), "!"+word, "None fits", "no document")
		}
	}
}

func TestADocumentIsClosedAsSoonAsItsChannelIsMadePrivate(t *testing.T) {
	t.Parallel()
	w := convtest.Start(t, convtest.Options{Rules: usual(librarian...)})
	deal := slacksim.Channel{Name: "deal", Members: []string{w.Ana.ID}}
	w.Ana.In(w.Slack.AddChannel(deal)).Say("@weft draft Merger", markdown("The secret is swordfish")).Replies()
	has(t, w.Ben.Say("@weft find Merger").Replies().Content(), "swordfish")
	deal.Kind = slacksim.Private
	w.Slack.AddChannel(deal)
	has(t, w.Ben.Say("@weft find Merger").Replies().Content(), "None fits", "!swordfish")
}

func TestADocumentIsContinuedFromANewThread(t *testing.T) {
	t.Parallel()
	m := plan(t, append(slices.Clone(librarian),
		on("ship in July", write("Goal", "Ship in July.")), on("name the outage", write("Risks", "An outage.")))...)
	id, oldCard := m.doc().ID(), m.card()
	m.Ben.Say("@weft continue "+id+" ship in July").Expect("I am continuing", "Plan")
	has(t, m.thread.Replies().Content(), "ben asks, from another thread", "+Ship in July.")
	if m.card().TS == oldCard.TS {
		t.Error("the card stayed where it was")
	}

	dm := m.Chen.DM("continue " + id + " name the outage")
	has(t, dm.Replies().Content(), "Send this request", "name the outage")
	has(t, m.thread.Replies().Content(), "!outage")
	m.click(m.Chen, "Send", "", "I am continuing", "chen asks", "+An outage.")
}
