// Package brain is weft's default handler. It answers what it can itself, and
// hands the rest to experts, who run as goroutines of its turn.
//
// The package owns this record:
//
//	evidence/<channel>/<turn>   the calls behind an answer, for 30 days
package brain

import (
	"cmp"
	"context"
	"strings"

	"github.com/weft/weft/handlers"
	"github.com/weft/weft/handlers/approval"
	"github.com/weft/weft/handlers/conversation"
	"github.com/weft/weft/internal/agent"
	"github.com/weft/weft/internal/experts"
	"github.com/weft/weft/internal/i18n"
	"github.com/weft/weft/internal/tools"
	"github.com/weft/weft/skills"
)

const rulesSkill = "brain-routing"

// A Brain answers requests. It is safe for concurrent use.
type Brain struct {
	Skills *skills.Catalog
	Tools  *tools.Registry
	Roster *experts.Roster
	// AskToConnect has someone sign in to an MCP server, and returns what to tell the model.
	AskToConnect func(ctx context.Context, r *handlers.Request, server string) (agent.Result, error)
}

// Feature returns what the brain adds besides its answers.
func (b *Brain) Feature() handlers.Feature {
	return handlers.Feature{
		Name: "brain",
		Commands: []handlers.Command{
			{Name: "experts", Aliases: []string{"专家"}, Help: msgExpertsHelp, Private: true, Run: b.listExperts},
		},
		Clicks:  []handlers.Click{{Action: evidenceAction, Immediate: true, Run: b.showEvidence}},
		Actions: map[string]handlers.Action{approval.ToolKind: approval.RunTool(b.toolsOf)},
		Home:    b.homeSection,
		Forget:  b.forget,
	}
}

// Answer replies to what was said in the request.
func (b *Brain) Answer(ctx context.Context, r *handlers.Request, task handlers.Task) error {
	return (&session{Brain: b, request: r, occasion: task.Occasion}).answer(ctx, task)
}

// Consult lets the co-author dispatch tasks to the experts. It adds to the agent's
// prompt and tools, and sets its Admit and AfterTools. Results reach the agent followed by asked.
func (b *Brain) Consult(ctx context.Context, r *handlers.Request, a *agent.Agent, asked string) {
	s := &session{Brain: b, request: r, occasion: handlers.Drafting}
	s.dispatcher(ctx, a.Name, func() string { return asked }).AddTo(a)
}

// A session is the brain at work on one request.
type session struct {
	*Brain
	request   *handlers.Request
	occasion  handlers.Occasion
	additions *conversation.Additions // nil unless a person has just asked
}

func (s *session) answer(ctx context.Context, task handlers.Task) error {
	r := s.request
	messages, err := conversation.Messages(ctx, r, task.Instruction)
	if err != nil {
		return err
	}
	asked := func() string { return cmp.Or(conversation.Transcript(r.Said()), task.Instruction) }
	known, err := s.skills(ctx, asked(), nil)
	if err != nil {
		return err
	}
	rules, err := known.Content(ctx, rulesSkill)
	if err != nil {
		return err
	}

	a := r.Agent("brain")
	a.System, a.OnText = rules.Body, r.Reply().SetText
	if s.occasion == handlers.Asked {
		s.additions = conversation.Listen(r)
		a.Incoming = s.additions.ForLead
	}
	allowed := func(offered []agent.Tool) []agent.Tool {
		return approval.Guard(r, "", handlers.Pick(s.occasion, handlers.OfferedToLead, offered))
	}
	a.Tools = append(known.Tools(), allowed(r.Tools())...)
	a.MoreTools = func() []agent.Tool { return allowed(r.ToolsNow()) }
	dispatcher := s.dispatcher(ctx, a.Name, asked)
	dispatcher.Direct = !task.LeadAnswers
	dispatcher.AddTo(&a)
	a.System += "\n" + known.Prompt // last, because it alone changes within a thread

	out, err := a.Run(ctx, messages)
	if err != nil {
		return err
	}
	_, warnings := r.Share(ctx, a.Name, out.Files())
	r.Reply().SetText(compose(out.Text, dispatcher.Tasks(), r.Lang()) + warnings)
	s.offerEvidence(append(s.ownWork(out.Steps, a.Tools), dispatcher.Tasks()...))
	return context.Cause(ctx)
}

// skills returns what an agent knows of the skills. The brain and its experts
// share the ones that were loaded in the thread.
func (s *session) skills(ctx context.Context, request string, always []string) (*skills.Session, error) {
	r := s.request
	turn := skills.Turn{Thread: r.ThreadID(), Text: request, Always: always, ContextTokens: r.ContextTokens()}
	return s.Skills.Session(ctx, turn)
}

// compose returns the finished reply. It names the experts that failed,
// whatever the model has made of them.
func compose(answer string, tasks []experts.Task, lang i18n.Lang) string {
	parts := []string{answer}
	for _, task := range tasks {
		switch {
		case task.Final:
			parts[0] = task.Report.Text
		case task.Report.Failure != "":
			parts = append(parts, msgExpertFailed.In(lang, task.Expert, task.Report.Failure))
		}
	}
	return strings.Join(parts, "\n\n")
}
