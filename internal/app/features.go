package app

import (
	"context"

	"github.com/weft/weft/bot"
)

// addFeatures fills the Mux. The order is that of help, and of the Home tab.
func (a *App) addFeatures() error {
	a.Mux.Default = func(ctx context.Context, t *bot.Turn) error {
		messages, err := a.Mux.Conversation(ctx, t)
		if err != nil {
			return err
		}
		brain := a.Mux.Agent(t, "brain")
		brain.OnText = t.Reply.SetText
		out, err := brain.Run(ctx, messages)
		if err == nil {
			t.Reply.SetText(out.Text)
		}
		return err
	}

	// brain

	// coauthor

	// skills

	// team

	// health

	return nil
}
