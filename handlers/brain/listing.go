package brain

import (
	"context"

	"github.com/slack-go/slack"

	"github.com/weft/weft/bot"
	"github.com/weft/weft/handlers"
	"github.com/weft/weft/handlers/home"
	"github.com/weft/weft/internal/words"
)

const maxExpertsOnHome = 10

// listExperts is the experts command.
func (b *Brain) listExperts(ctx context.Context, call *handlers.Call) error {
	for _, o := range b.offers(ctx, call.Turn) {
		if o.Closed != nil {
			call.Say(words.ExpertClosed.In(call.Lang, o.ID, o.Closed))
		} else {
			call.Say(words.ExpertOpen.In(call.Lang, o.ID, o.Duties, toolNames(o.Ready)))
		}
	}
	team := b.roster.Current()
	for _, p := range team.Problems {
		call.Say(words.ExpertLeftOut.In(call.Lang, p.Path, p.Err))
	}
	if len(team.Experts) == 0 {
		return call.Tell(words.ExpertsNone)
	}
	return nil
}

// homeSection shows the experts whom the viewer can ask in a DM.
func (b *Brain) homeSection(ctx context.Context, t *bot.Turn) ([]slack.Block, error) {
	blocks := []slack.Block{home.Heading(words.ExpertsHeading.In(t.Lang))}
	for _, o := range b.offers(ctx, t) {
		if o.Closed == nil && len(blocks) <= maxExpertsOnHome {
			blocks = append(blocks, bot.Section("*"+o.ID+"*: "+bot.Escape(o.Duties)))
		}
	}
	return append(blocks, bot.Note(words.ExpertsMore.In(t.Lang))), nil
}
