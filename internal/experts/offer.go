package experts

import (
	_ "embed"
	"fmt"
	"strings"

	"github.com/weft/weft/internal/agent"
)

//go:embed expert_prompt.md
var commonPrompt string

// An Offer is an expert as it stands for one asker at one moment.
type Offer struct {
	Expert
	Ready   []agent.Tool
	Missing []error // why tools that its file names are not ready
	Closed  error   // why it cannot be used; nil if it can
}

// System returns the expert's system prompt.
func (o Offer) System() string {
	text := fmt.Sprintf("%s\nYou are the %s expert. Your duties: %s\n\n%s\n", commonPrompt, o.ID, o.Duties, o.Prompt)
	if len(o.Missing) > 0 {
		text += "\nSome of your tools are not set up. If the task needs one, pass on how to enable it:\n"
	}
	for _, err := range o.Missing {
		text += "- " + err.Error() + "\n"
	}
	return text
}

// listing tells a dispatching agent who is there, and who is not and why.
func listing(offers []Offer) string {
	var open, closed strings.Builder
	for _, o := range offers {
		if o.Closed == nil {
			fmt.Fprintf(&open, "- %s: %s\n", o.ID, o.Duties)
		} else {
			fmt.Fprintf(&closed, "- %s: %s Why not: %v\n", o.ID, o.Duties, o.Closed)
		}
	}
	text := "\n\n## Experts\n\n" + open.String()
	if open.Len() == 0 {
		text += "None can be used here.\n"
	}
	if closed.Len() > 0 {
		text += "\nNot available:\n" + closed.String()
	}
	return text
}
