package experts

import (
	_ "embed"
	"fmt"
	"strings"

	"github.com/weft/weft/internal/agent"
)

//go:embed expert_prompt.md
var commonPrompt string

// Available is an expert as it stands for one asker at one moment.
type Available struct {
	Expert
	Ready   []agent.Tool
	Servers []string // the MCP servers that it has been given, which its duties may not mention
	Missing []error  // why tools that its file names are not ready
	Closed  error    // why it cannot be used; nil if it can
}

// duties returns all that the expert is for.
func (e Available) duties() string {
	if len(e.Servers) == 0 {
		return e.Duties
	}
	return e.Duties + " Also any request for these connected services: " + strings.Join(e.Servers, ", ") + "."
}

// System returns the expert's system prompt.
func (e Available) System() string {
	text := fmt.Sprintf("%s\nYou are the %s expert. Your duties: %s\n\n%s\n", commonPrompt, e.ID, e.duties(), e.Prompt)
	if len(e.Missing) > 0 {
		text += "\nSome of your tools are not set up. If the task needs one, pass on how to enable it:\n"
	}
	for _, err := range e.Missing {
		text += "- " + err.Error() + "\n"
	}
	return text
}

// listing tells a dispatching agent who is there, and who is not and why.
func listing(experts []Available) string {
	var open, closed strings.Builder
	for _, e := range experts {
		if e.Closed == nil {
			fmt.Fprintf(&open, "- %s: %s\n", e.ID, e.duties())
		} else {
			fmt.Fprintf(&closed, "- %s: %s Why not: %v\n", e.ID, e.duties(), e.Closed)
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
