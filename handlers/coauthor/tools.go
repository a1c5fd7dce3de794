package coauthor

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/weft/weft/bot"
	"github.com/weft/weft/handlers/conversation"
	"github.com/weft/weft/internal/agent"
	"github.com/weft/weft/internal/document"
	"github.com/weft/weft/internal/i18n"
	"github.com/weft/weft/internal/text"
	"github.com/weft/weft/internal/text/search"
)

// docTools are the model's access to the document. Several writers may share them,
// so they work on a session of their own, one call at a time.
type docTools struct {
	mu sync.Mutex
	session
}

func (a author) docTools() *docTools {
	return &docTools{session: session{Coauthor: a.Coauthor, request: a.request, doc: a.doc}}
}

// tool makes a tool that starts from the document as it is now. Tools ask for a
// section's title, since an earlier call may change what a number means.
func tool[In any](t *docTools, name, description string, run func(context.Context, In) (string, error)) agent.Tool {
	return agent.NewTool(name, agent.InThread, description, func(ctx context.Context, in In) (agent.Result, error) {
		t.mu.Lock()
		defer t.mu.Unlock()
		d, err := t.library.Load(ctx, t.doc.ID())
		if err != nil {
			return agent.Result{}, err
		}
		t.doc = d
		result, err := run(ctx, in)
		return agent.Result{Text: result}, err
	})
}

// final makes a tool's success the end of the run.
func final(t agent.Tool) agent.Tool {
	run := t.Run
	t.Run = func(ctx context.Context, args json.RawMessage) (agent.Result, error) {
		result, err := run(ctx, args)
		result.Ends = true
		return result, err
	}
	return t
}

const (
	briefHelp = "Record what is known of the document's kind, readers, purpose and constraints. " +
		"What you give is added to what is known."
	outlineHelp = "Set the sections and their order. List all of them. " +
		"A section that has text can be renamed or moved, but not left out."
	pointsHelp = "Show the team 5 to 20 numbered points that a section could make, to choose from. " +
		"It ends your reply, so call it last. Text that you send with it is shown above the list."
	writeHelp   = "Write the whole text of one section, in place of what it has."
	fillHelp    = "Have every unwritten section drafted at once. Only when the team asks for that."
	raiseHelp   = "Show the team that its members contradict each other, and ask them to decide."
	silenceHelp = "Say nothing. Call it when people are talking to each other and need nothing from you. " +
		"What they said is kept."

	staySilent = "stay_silent"
)

func (t *docTools) all() []agent.Tool {
	return []agent.Tool{
		tool(t, "update_brief", briefHelp, t.updateBrief),
		tool(t, "set_outline", outlineHelp, t.setOutline),
		final(tool(t, "propose_points", pointsHelp, t.proposePoints)),
		tool(t, "write_section", writeHelp, t.writeSection),
		tool(t, "edit_section", "Replace one passage of a section, and leave the rest as it is.", t.editSection),
		tool(t, "read_section", "Read the whole of a section of which you were shown only a part.", t.readSection),
		final(tool(t, "draft_everything", fillHelp, t.draftEverything)),
		tool(t, "raise_disagreement", raiseHelp, t.raise),
		tool(t, "settle_disagreement", "Close a disagreement once the team has decided it.", t.settle),
		tool(t, "search_remarks", "Search everything that people have said about this document.", t.searchRemarks),
	}
}

// writeOnly is write_section for a model that is to write one section, whichever it names.
func (t *docTools) writeOnly(section *document.Section) agent.Tool {
	return final(tool(t, "write_section", writeHelp, func(ctx context.Context, in writeInput) (string, error) {
		return t.save(ctx, section, section.Rev, in.Markdown)
	}))
}

func silenceTool() agent.Tool {
	sayNothing := func(context.Context, struct{}) (agent.Result, error) { return agent.Result{}, nil }
	return final(agent.NewTool(staySilent, agent.InThread, silenceHelp, sayNothing))
}

type briefInput struct {
	document.Brief
	Replace bool `json:"replace,omitempty" jsonschema:"true to correct: each field that you give replaces that field"`
}

func (t *docTools) updateBrief(ctx context.Context, in briefInput) (string, error) {
	err := t.update(ctx, func(d *document.Document) error {
		d.Brief.Amend(in.Brief, in.Replace)
		return nil
	})
	return "Recorded." + t.stillNeeded(), err
}

// stillNeeded brings up to date what the model was told at the start of the round.
func (t *docTools) stillNeeded() string {
	missing := t.doc.Missing(i18n.English)
	if len(missing) == 0 {
		return " This stage now has all that it needs: ask only for what the document cannot do without."
	}
	return " This stage still needs: " + text.OneLine(strings.Join(missing, "; ")) + "."
}

type outlineInput struct {
	Title    string             `json:"title,omitempty" jsonschema:"only to change the document's title"`
	Sections []document.Heading `json:"sections"`
}

func (t *docTools) setOutline(ctx context.Context, in outlineInput) (string, error) {
	err := t.update(ctx, func(d *document.Document) error {
		return errors.Join(d.Rename(cmp.Or(in.Title, d.Title)), d.SetOutline(in.Sections))
	})
	return "The sections are now: " + t.doc.Labels(t.doc.Sections), err
}

type pointsInput struct {
	Section string   `json:"section" jsonschema:"the section's title"`
	Points  []string `json:"points" jsonschema:"each under 70 characters, without a number"`
}

func (t *docTools) proposePoints(ctx context.Context, in pointsInput) (string, error) {
	return "", t.update(ctx, func(d *document.Document) error {
		section, err := d.Find(in.Section)
		if err != nil {
			return err
		}
		list, err := d.Propose(t.key(ctx), section, in.Points)
		if err == nil {
			list.Unseen = true
		}
		return err
	})
}

type writeInput struct {
	Section  string `json:"section" jsonschema:"the section's title"`
	Markdown string `json:"markdown" jsonschema:"its text, without its heading"`
}

func (t *docTools) writeSection(ctx context.Context, in writeInput) (string, error) {
	section, err := t.doc.Find(in.Section)
	if err != nil {
		return "", err
	}
	return t.save(ctx, section, section.Read, in.Markdown)
}

type editInput struct {
	Section string `json:"section" jsonschema:"the section's title"`
	Old     string `json:"old" jsonschema:"the exact passage, long enough to occur only once"`
	New     string `json:"new" jsonschema:"what replaces it"`
}

func (t *docTools) editSection(ctx context.Context, in editInput) (string, error) {
	section, err := t.doc.Find(in.Section)
	if err != nil {
		return "", err
	}
	if n := strings.Count(section.Text, in.Old); n != 1 {
		return "", fmt.Errorf("that passage occurs %d times in the present text; call read_section and try again", n)
	}
	return t.save(ctx, section, section.Rev, strings.Replace(section.Text, in.Old, in.New, 1))
}

func (t *docTools) save(ctx context.Context, section *document.Section, base int, source string) (string, error) {
	edit := document.Edit{Key: t.key(ctx), Section: section.ID, Base: base, Text: source}
	d, c, err := t.library.Write(ctx, t.doc.ID(), edit)
	if err != nil {
		return "", err
	}
	t.doc = d
	if err := t.announceLapse(ctx, c); err != nil {
		return "", err
	}
	if section, err = d.Section(c.Section); err != nil {
		return "", err
	}
	if !c.Merged {
		return strings.TrimSpace("Saved, and shown to the team. " + unfinished(section)), nil
	}
	merged, err := t.readSection(ctx, sectionInput{d.Label(section)})
	advice := "Keep their words; if it now says a thing twice, tidy it."
	if section.Clash {
		advice = clashAdvice
	}
	return fmt.Sprintf("%s had changed this section since you read it, so both texts were merged. %s It reads:\n%s",
		conversation.Name(c.Other.String()), advice, text.Code(merged)), err
}

type sectionInput struct {
	Section string `json:"section" jsonschema:"the section's title"`
}

func (t *docTools) readSection(ctx context.Context, in sectionInput) (source string, _ error) {
	err := t.update(ctx, func(d *document.Document) error {
		section, err := d.Find(in.Section)
		if err != nil {
			return err
		}
		// A result that is cut on its way to the model has not been read.
		source = section.Text
		if agent.Tokens(source) <= resultTokens(t.request) {
			section.Read = section.Rev
		}
		return nil
	})
	return source, err
}

func (t *docTools) draftEverything(ctx context.Context, _ struct{}) (string, error) {
	return "", t.later(ctx, fillJob, "")
}

func (t *docTools) raise(ctx context.Context, in document.Dispute) (string, error) {
	if len(in.Positions) < 2 || strings.TrimSpace(in.Topic) == "" {
		return "", errors.New("a disagreement has a topic and at least two positions")
	}
	return "Shown to the team with your reply.", t.update(ctx, func(d *document.Document) error {
		d.Raise(in)
		return nil
	})
}

type settleInput struct {
	Topic    string `json:"topic" jsonschema:"as in the state"`
	Decision string `json:"decision" jsonschema:"what was decided, and by whom"`
}

func (t *docTools) settle(ctx context.Context, in settleInput) (string, error) {
	err := t.update(ctx, func(d *document.Document) error {
		if !d.Settle(in.Topic) {
			return errors.New("no disagreement on that topic is open")
		}
		d.Hear(document.Remark{ID: outsideThread + t.key(ctx), Text: "Decided on " + in.Topic + ": " + in.Decision})
		return nil
	})
	if err != nil {
		return "", err
	}
	return "Settled." + t.stillNeeded(), nil
}

type searchInput struct {
	Query string `json:"query" jsonschema:"a few words"`
}

func (t *docTools) searchRemarks(ctx context.Context, in searchInput) (string, error) {
	const limit = 12
	all, err := t.library.Remarks(ctx, t.doc)
	index := search.New(all, func(r document.Remark) (string, string) { return r.By.Name, r.Text })
	return conversation.Transcript(asMessages(index.Search(in.Query, limit))), err
}

// key names the running call, in any attempt at the turn.
func (t *docTools) key(ctx context.Context) string {
	return bot.Digest(t.request.ID(), agent.CallKey(ctx))
}
