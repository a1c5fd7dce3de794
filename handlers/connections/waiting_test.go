package connections_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/weft/weft/internal/sim/modelsim"
	"github.com/weft/weft/internal/testkit/convtest"
	"github.com/weft/weft/internal/testkit/oauthtest"
)

// startWith is start with rules that go before the usual ones.
func startWith(t *testing.T, auth string, rules ...modelsim.Rule) world {
	t.Parallel()
	pages := oauthtest.Start(t)
	opts := options(pages, auth, nil)
	opts.Rules, opts.Panel = append(rules, opts.Rules...), true
	return world{convtest.Start(t, opts), t, pages}
}

func held(t *testing.T, reply modelsim.Reply) modelsim.Reply {
	reply.Gate = modelsim.NewGate()
	t.Cleanup(reply.Gate.Open)
	return reply
}

// afterSignIn connects Ben, and returns all that weft has then said in a thread.
func (w world) afterSignIn(th convtest.Thread) string {
	w.Ben.Submit("Address", w.signIn(w.Ben, "ben@pages"))
	w.Expect("pages is connected")
	return th.Replies().Content()
}

func TestAWaitingRequestIsAnsweredAsItNowReads(t *testing.T) {
	w := startWith(t, "person")
	th := w.Ben.Say("@weft make a page")
	w.Idle()
	if err := w.Slack.Edit(th.TS, w.Slack.Encode(question)); err != nil {
		t.Fatal(err)
	}
	has(t, w.afterSignIn(th), "whoami as ben@pages", "!create_page")
}

func TestADeletedRequestIsNotCarriedOnWith(t *testing.T) {
	w := startWith(t, "person")
	th := w.Ana.Say("any plans?")
	asked := w.Ben.Reply(th, "@weft make a page")
	w.Idle()
	if err := w.Slack.Delete(asked); err != nil {
		t.Fatal(err)
	}
	has(t, w.afterSignIn(th), "must first sign in", "!create_page")
}

func TestAStoppedRequestIsNotCarriedOnWith(t *testing.T) {
	slow := held(t, modelsim.Say("Please sign in."))
	w := startWith(t, "person", modelsim.Rule{After: "pages_sign_in", Reply: slow})
	th := w.Ben.Say("@weft make a page")
	w.Reach(slow.Gate)
	w.Ben.Reply(th, "stop")
	has(t, w.afterSignIn(th), "Stopped by", "!create_page")
}

func TestARequestThatIsStoppedAfterItsSignInStaysStopped(t *testing.T) {
	slow := held(t, dispatch("Write"))
	w := startWith(t, "person", modelsim.Rule{Asked: "sign-in is done", Times: 1, Reply: slow})
	th := w.Ben.Say("@weft make a page")
	w.Ben.Submit("Address", w.signIn(w.Ben, "ben@pages"))
	w.Reach(slow.Gate)
	w.Ben.Reply(th, "stop")
	w.Idle()
	w.pages.Revoke("ben@pages")
	w.Ben.Reply(th, question)
	w.Ben.Submit("Address", w.signIn(w.Ben, "ben@pages"))
	has(t, th.Replies().Content(), "Stopped by", "whoami as ben@pages", "!create_page")
}

func TestARequestThatFailedAfterItsSignInIsNotCarriedOnWithAgain(t *testing.T) {
	w := startWith(t, "person", modelsim.Rule{Asked: "sign-in is done", Times: 1, Reply: modelsim.Reply{Status: 400, Error: "no"}})
	th := w.Ben.Say("@weft make a page")
	has(t, w.afterSignIn(th), "[Retry]")
	w.pages.Revoke("ben@pages")
	w.Ben.Reply(th, "who am I on pages?")
	has(t, w.afterSignIn(th), "whoami as ben@pages", "!create_page")
}

func TestAWaitingRequestKeepsWhatItsAskerWasLookingAt(t *testing.T) {
	w := startWith(t, "person")
	w.Slack.Look(w.Ben.ID, convtest.Incidents, "")
	has(t, w.afterSignIn(w.Ben.DM("sum this up on pages")), "whoami as")
	requests := w.Model.Requests()
	has(t, requests[len(requests)-3].Asked(), "The sign-in is done", "looking at #incidents")
}

func TestASignInThatEndsWhileTheExpertWorksReleasesItsRequest(t *testing.T) {
	slow := held(t, modelsim.Use("pages_sign_in", `{}`))
	w := startWith(t, "shared", modelsim.Rule{System: isOps, Asked: "Write", Tool: "pages_sign_in", Times: 1, Reply: slow})
	first := w.Ben.Say(question)
	address := w.signIn(w.Ana, "team@pages")
	second := w.Chen.Say("@weft make a page")
	w.Reach(slow.Gate)
	w.Ana.Submit("Address", address)
	first.Expect("whoami as team@pages")
	slow.Gate.Open()
	has(t, second.Replies().Content(), "only just been connected", "[Approve]")
}

func TestAdminsAreInvitedAgainAfterARevocation(t *testing.T) {
	w := startWith(t, "shared")
	th := w.Ben.Say(question)
	w.Ana.Submit("Address", w.signIn(w.Ana, "team@pages"))
	th.Expect("whoami as team@pages")
	w.Idle()
	w.pages.Revoke("team@pages")
	w.Chen.Say(question).Replies()
	w.Ben.Say(question).Replies()
	if invitations := w.Posted().With("[Connect]"); len(invitations) != 2 {
		t.Errorf("want one invitation for each sign-in:\n%s", invitations.Content())
	}
}

func TestRetryOfACorrectedRequestStillFollowsItsSignIn(t *testing.T) {
	slow := held(t, modelsim.Use("pages_whoami", `{}`))
	w := startWith(t, "person",
		modelsim.Rule{Asked: "in Europe", Times: 2, Reply: modelsim.Reply{Status: 400, Error: "no"}},
		modelsim.Rule{Asked: "in Europe", Reply: modelsim.Say("Retried.")},
		modelsim.Rule{System: isOps, Tool: "pages_whoami", Times: 1, Reply: slow})
	th := w.Ben.Say(question)
	w.Ben.Submit("Address", w.signIn(w.Ben, "ben@pages"))
	w.Reach(slow.Gate)
	w.Ben.Reply(th, "in Europe")
	w.Until("the acknowledgement", func() bool { return w.Slack.Unacked() == 0 })
	slow.Gate.Open()
	has(t, th.Replies().Content(), "[Retry]")
	w.Ben.Click("Retry")
	th.Expect("Retried.")
	requests := w.Model.Requests()
	has(t, requests[len(requests)-1].Asked(), "The sign-in is done", "who am I on pages?\n\nben: in Europe")
}

func TestACorrectionAfterTheSignInIsRememberedBeforeItsAnswer(t *testing.T) {
	slow := held(t, modelsim.Use("pages_whoami", `{}`))
	w := startWith(t, "person",
		modelsim.Rule{Asked: "since when", Reply: modelsim.Say("Since noon.")},
		modelsim.Rule{Asked: "in Europe", Reply: modelsim.Say("You are ben.")},
		modelsim.Rule{System: isOps, Tool: "pages_whoami", Times: 1, Reply: slow})
	th := w.Ben.Say(question)
	w.Ben.Submit("Address", w.signIn(w.Ben, "ben@pages"))
	w.Reach(slow.Gate)
	w.Ben.Reply(th, "in Europe")
	w.Until("the acknowledgement", func() bool { return w.Slack.Unacked() == 0 })
	slow.Gate.Open()
	w.Idle()
	w.Ben.Reply(th, "since when?")
	th.Expect("Since noon.")
	requests := w.Model.Requests()
	last := requests[len(requests)-1]
	has(t, last.Body, "in Europe")
	has(t, last.Asked(), "!in Europe")
}

func TestARequestThatNeedsTwoServersIsAnsweredOnce(t *testing.T) {
	t.Parallel()
	pages, wiki := oauthtest.Start(t), oauthtest.Start(t)
	opts := options(pages, "person", nil)
	const entry = `{"url": %q, "auth": "person", "experts": ["ops"], "allow": ["*"]}`
	opts.Files["mcp.json"] = fmt.Sprintf(`{"mcpServers": {"pages": `+entry+`, "wiki": `+entry+`}}`, pages.URL, wiki.URL)
	signInTwice := modelsim.Reply{Calls: []modelsim.Call{modelsim.NewCall("pages_sign_in", `{}`), modelsim.NewCall("wiki_sign_in", `{}`)}}
	isFirstStep := func(r modelsim.Request) bool { return r.Last().Tool == "" }
	slow := held(t, dispatch("Write"))
	opts.Rules = append([]modelsim.Rule{
		{Tool: "pages_sign_in", When: isFirstStep, Reply: signInTwice},
		{Tool: "wiki_create_page", When: isFirstStep, Reply: modelsim.Use("wiki_create_page", `{}`)},
		{Asked: "sign-in is done", Times: 1, Reply: slow},
	}, opts.Rules...)
	w := convtest.Start(t, opts)
	connect := func(name string, server *oauthtest.Server) {
		w.Ben.ClickOn(w.Ben.Told(name), "Connect")
		link, _ := w.Ben.Modal("Sign in to " + name).Blocks.Control("Sign in")
		w.Ben.Submit("Address", server.SignIn(link.URL, "ben@"+name))
		w.Expect(name + " is connected")
	}

	th := w.Ben.Say(question)
	w.Idle()
	connect("pages", pages)
	w.Reach(slow.Gate)
	connect("wiki", wiki)
	slow.Gate.Open()
	if said := th.Replies().Content(); strings.Count(said, "create_page as ben@wiki") != 1 {
		t.Errorf("want one page:\n%s", said)
	}
}
