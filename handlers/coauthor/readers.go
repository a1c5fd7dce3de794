package coauthor

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/weft/weft/bot"
	"github.com/weft/weft/bot/slackfmt"
	"github.com/weft/weft/handlers"
	"github.com/weft/weft/handlers/conversation"
	"github.com/weft/weft/internal/agent"
	"github.com/weft/weft/internal/document"
	"github.com/weft/weft/internal/text"
)

const maxQuestions = 10

type questionsInput struct {
	Questions []string `json:"questions"`
}

type findingsInput struct {
	Findings []finding `json:"findings,omitempty"`
}

type finding struct {
	Section  string `json:"section" jsonschema:"the title of the section that must change"`
	Problem  string `json:"problem" jsonschema:"one or two sentences"`
	Question string `json:"question,omitempty" jsonschema:"the reader's question, if one showed the problem"`
}

// testReaders puts the questions that readers would bring to fresh model calls,
// and sends the sections that misled them back to refinement.
func (a author) testReaders(ctx context.Context) error {
	r := a.request
	if err := a.listen(ctx); err != nil {
		return err
	}
	// People may edit meanwhile, and a resumed test must go on with the same text.
	d, err := bot.Step(ctx, r.Turn, "doc/tested", func() (*document.Document, error) { return a.doc, nil })
	if err != nil {
		return err
	}
	fenced := "<document>\n" + text.Code(d.Markdown()) + "\n</document>"
	switch {
	case d.Completeness() == 0:
		a.say(msgNothingToTest)
		return nil
	case agent.Tokens(fenced) > r.ContextTokens()*3/4:
		a.say(msgTooLongToTest)
		return nil
	}
	r.Reply().SetStatus(msgTestStatus.In(r.Lang()))

	var questions []string
	var unclear, misread findingsInput
	g, gctx := errgroup.WithContext(ctx)
	g.Go(func() (err error) {
		unclear, err = a.findings(gctx, "critic", d, fenced)
		return err
	})
	g.Go(func() (err error) {
		if questions, err = a.predictQuestions(gctx, d.Brief, fenced); err != nil {
			return err
		}
		answers, err := a.askReaders(gctx, fenced, questions)
		if err != nil {
			return err
		}
		p := newState(d, r.ContextTokens())
		latest := d.Remarks[max(len(d.Remarks)-document.Window, 0):]
		p.Earlier = append(p.Earlier, conversation.Entries(asMessages(latest))...)
		misread, err = a.findings(gctx, "judge", d, render("state", p)+"\n\n"+answers)
		return err
	})
	if err := g.Wait(); err != nil {
		return err
	}
	return a.reportTest(ctx, d, questions, slices.Concat(misread.Findings, unclear.Findings))
}

func (a author) predictQuestions(ctx context.Context, brief document.Brief, fenced string) ([]string, error) {
	prompt := "Readers: " + text.OneLine(brief.Readers) + "\nPurpose: " + text.OneLine(brief.Purpose) + "\n\n" + fenced
	asked, err := ask(ctx, a.request, "predict", "ask_readers", prompt, func(in questionsInput) error {
		if len(in.Questions) == 0 {
			return errors.New("give 5 to 10 questions")
		}
		return nil
	})
	var questions []string
	for _, question := range asked.Questions[:min(len(asked.Questions), maxQuestions)] {
		questions = append(questions, text.OneLine(question))
	}
	return questions, err
}

// askReaders gives each reader the document and one question: no history, no
// brief, no skills, no tools, and no other reader's question.
func (a author) askReaders(ctx context.Context, fenced string, questions []string) (string, error) {
	answers := make([]string, len(questions))
	g, ctx := errgroup.WithContext(ctx)
	for i, question := range questions {
		g.Go(func() error {
			reader := a.request.Agent("reader" + strconv.Itoa(i))
			reader.System = render("reader", nil)
			out, err := reader.Run(ctx, []agent.Message{{Role: agent.User, Text: fenced + "\n\nQuestion: " + question}})
			answers[i] = fmt.Sprintf("Question: %s\nThe reader's answer:\n%s", question, text.Quote(out.Text))
			return err
		})
	}
	err := g.Wait()
	return strings.Join(answers, "\n\n"), err
}

func (a author) findings(ctx context.Context, role string, d *document.Document, prompt string) (findingsInput, error) {
	return ask(ctx, a.request, role, "report_findings", prompt, func(in findingsInput) (err error) {
		for _, f := range in.Findings {
			_, unknown := d.Find(f.Section)
			err = errors.Join(err, unknown)
		}
		return err
	})
}

// ask has a fresh agent, with the prompt of its role, answer by calling a tool.
// An answer in words is an error: it must never pass for "nothing found".
func ask[In any](
	ctx context.Context, r *handlers.Request, role, toolName, prompt string, check func(In) error,
) (in In, _ error) {
	take := func(_ context.Context, in In) (agent.Result, error) { return agent.Result{}, check(in) }
	fresh := r.Agent(role)
	fresh.System, fresh.MaxSteps = render(role, nil), 4
	fresh.Tools = []agent.Tool{final(agent.NewTool(toolName, agent.InThread, "Give your result.", take))}
	out, err := fresh.Run(ctx, []agent.Message{{Role: agent.User, Text: prompt}})
	if err != nil {
		return in, err
	}
	for _, step := range slices.Backward(out.Steps) {
		if !step.Failed {
			err := json.Unmarshal(step.Call.Args, &in)
			return in, err
		}
	}
	return in, msgNoVerdict.Err()
}

func (a author) reportTest(ctx context.Context, tested *document.Document, questions []string, found []finding) error {
	var findings []document.Finding
	var lines []string
	for _, f := range found {
		section, err := tested.Find(f.Section)
		if err != nil {
			return err
		}
		if f.Question != "" {
			f.Problem = "“" + f.Question + "” " + f.Problem
		}
		findings = append(findings, document.Finding{Section: section.ID, Problem: f.Problem})
		lines = append(lines, "- **"+text.Literal(tested.Label(section))+"**: "+f.Problem)
	}
	err := a.update(ctx, func(d *document.Document) error {
		if d.Once(a.request.ID()) {
			d.Round++
			d.RecordTest(tested.Rev, findings)
		}
		return nil
	})
	if err != nil {
		return err
	}
	if len(findings) == 0 {
		a.say(msgTestPassed, len(questions), "- "+strings.Join(questions, "\n- "))
		approve, finish := a.button(msgApproveAll, approveClick, nil), a.moveButton(msgFinish, document.Done)
		a.request.Reply().SetBlocks(slackfmt.Buttons(approve, finish))
		return nil
	}
	verdict := msgTestFailed
	if a.doc.Stage == document.Done {
		verdict = msgTestFailedFinished
	}
	a.say(verdict, len(questions), strings.Join(lines, "\n"))
	a.request.Reply().SetBlocks(slackfmt.Buttons(a.button(msgFixThem, fixClick, nil)))
	return nil
}
