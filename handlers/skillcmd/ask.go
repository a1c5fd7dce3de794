package skillcmd

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/weft/weft/bot"
	"github.com/weft/weft/bot/slackapi"
	"github.com/weft/weft/handlers"
	"github.com/weft/weft/handlers/approval"
	"github.com/weft/weft/internal/agent"
	"github.com/weft/weft/skills/install"
)

const installAction = "skill install"

type installInput struct {
	Links      []string `json:"links" jsonschema:"links or owner/repo, exactly as given, or names of files shared in this conversation"`
	Only       []string `json:"only,omitempty" jsonschema:"names or * patterns, if only some of the skills are wanted"`
	Name       string   `json:"name,omitempty" jsonschema:"a new name for a single skill"`
	OnConflict string   `json:"on_conflict,omitempty" jsonschema:"overwrite or rename, only if the person asked for that"`
}

// A proposal is a preview, and the request that installs exactly what it shows.
type proposal struct {
	Summary summary         `json:"summary"`
	Request install.Request `json:"request"`
}

func (f *feature) tools(r *handlers.Request) []agent.Tool {
	const description = "Propose to install skills, with a preview of them. Only when someone asks for that."
	propose := func(ctx context.Context, in installInput) (*agent.Proposal, error) { return f.propose(ctx, r, in) }
	return []agent.Tool{agent.NewProposer("install_skills", description, propose)}
}

// propose previews an install and asks for approval. The model itself installs nothing.
func (f *feature) propose(ctx context.Context, r *handlers.Request, in installInput) (*agent.Proposal, error) {
	req := install.Request{Only: in.Only, Name: in.Name, OnConflict: install.Conflict(in.OnConflict)}
	for _, link := range in.Links {
		if file, ok := threadFile(r, link); ok {
			req.Links = append(req.Links, sharedLink(file))
		} else {
			req.Pasted = append(req.Pasted, link)
		}
	}
	return f.offer(ctx, r, agent.CallKey(ctx), req)
}

// offer previews a request, and returns the proposal to do exactly that.
func (f *feature) offer(ctx context.Context, r *handlers.Request, key string, req install.Request) (*agent.Proposal, error) {
	p, err := bot.Step(ctx, r.Turn, key+"/preview", func() (proposal, error) { return f.prepare(ctx, r, req) })
	if err != nil {
		return nil, err
	}
	if !p.Summary.Changes {
		return nil, msgSkillNothingToInstall.Err(p.Summary.Text)
	}
	data, err := json.Marshal(p.Request)
	if err != nil {
		return nil, err
	}
	approvers, err := f.approvers(ctx, r.User())
	if err != nil {
		return nil, err
	}
	return &agent.Proposal{
		Action: installAction, Data: data, Summary: f.attach(ctx, r, key+"/report", p.Summary),
		Approvers: approvers, Button: msgSkillInstallButton,
	}, nil
}

func (f *feature) prepare(ctx context.Context, r *handlers.Request, req install.Request) (proposal, error) {
	s := style{lang: r.Lang()}
	opts := f.previewing(ctx, r.User())
	opts.Progress = f.progress(s, r.Reply().SetStatus)
	report, err := f.Installer.Install(ctx, req, opts)
	return proposal{f.summarize(s, report, true), report.Plan(req)}, err
}

// approvers returns who may click Install, or nil if that is just the admins.
func (f *feature) approvers(ctx context.Context, asker slackapi.User) ([]string, error) {
	switch {
	case len(f.Managers) == 0:
		return nil, nil
	case slices.Contains(f.Managers, everyone):
		return []string{asker.ID}, nil
	}
	admins, err := f.Bot.Slack.Admins(ctx)
	return slices.Concat(admins, f.Managers), err
}

func (f *feature) installApproved(ctx context.Context, r *handlers.Request, a handlers.Approved) (string, error) {
	var req install.Request
	if err := json.Unmarshal(a.Data, &req); err != nil {
		return "", err
	}
	s := style{lang: r.Lang()}
	opts := f.saving(ctx, r, a.By, "install")
	opts.Progress = f.progress(s, r.Reply().SetStatus)
	report, err := f.Installer.Install(ctx, req, opts)
	if errors.Is(err, install.ErrPlanOutdated) {
		return "", f.offerAgain(ctx, r, req)
	}
	if err != nil {
		return "", err
	}
	result := f.attach(ctx, r, reportFile, f.summarize(s, report, false))
	if report.Undone(req.Plan) {
		return "", msgSkillNotAllInstalled.Err(result)
	}
	return result, nil
}

// offerAgain posts a new preview in place of one that is out of date, and returns why that one failed.
func (f *feature) offerAgain(ctx context.Context, r *handlers.Request, req install.Request) error {
	req.Plan = nil
	for i, link := range req.Links {
		req.Links[i] = link.Latest()
	}
	p, err := f.offer(ctx, r, "again", req)
	if err == nil {
		err = approval.Ask(ctx, r, *p)
	}
	if err != nil {
		return msgSkillCardOutdated.Err(err)
	}
	return msgSkillCardOutdated.Err(msgSkillSeeNewPreview)
}
