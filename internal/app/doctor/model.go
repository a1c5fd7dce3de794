package doctor

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/weft/weft/internal/agent"
	"github.com/weft/weft/internal/agent/openai"
)

func (d Doctor) checkModel(ctx context.Context, r *report) {
	settings := d.Model.Effective()
	settings.Retries = min(settings.Retries, 1)
	model := openai.NewClient(settings)
	defer model.Close()
	if err := callTool(ctx, model); err != nil {
		r.add(broken, "Model", "%v", err)
		return
	}
	r.add(fine, "Model", "%s streams and calls tools, through the %s API", settings.Model, settings.API)
	if d.Quick {
		r.add(notable, "Model context", "not checked, because of --quick")
	} else {
		checkContext(ctx, r, model, settings.ContextTokens)
	}
}

// codeWord returns a word that no model could guess.
func codeWord() string { return rand.Text()[:6] }

// callTool makes the whole round trip, since some providers accept a call and refuse its result.
func callTool(ctx context.Context, model agent.Model) error {
	type input struct {
		Door string `json:"door" jsonschema:"the door's colour"`
	}
	word := codeWord()
	tool := agent.NewTool("door_code", agent.InThread, "Look up the code of a door.", func(context.Context, input) (agent.Result, error) {
		return agent.Result{Text: word}, nil
	})
	req := agent.Request{
		Messages: []agent.Message{{Role: agent.User, Text: "Use the tool to look up the code of the red door, then tell me the code."}},
		Tools:    []agent.Tool{tool},
	}
	reply, err := model.Next(ctx, req)
	if err != nil {
		return err
	}
	if len(reply.Calls) == 0 {
		return errors.New("it answered without calling the tool: set OPENAI_MODEL to a model that supports tools, and turn tool calls on in its server")
	}
	req.Messages = append(req.Messages, reply.Message)
	for _, call := range reply.Calls {
		result, err := tool.Run(ctx, call.Args)
		if err != nil {
			return fmt.Errorf("its tool call was malformed (%w): set OPENAI_MODEL to a stronger model", err)
		}
		req.Messages = append(req.Messages, agent.Message{Role: agent.ToolResult, CallID: call.ID, Text: result.Text})
	}
	if reply, err = model.Next(ctx, req); err != nil {
		return err
	}
	if !strings.Contains(reply.Text, word) {
		return errors.New("it called the tool but did not use the result: set OPENAI_MODEL to a stronger model")
	}
	return nil
}

// checkContext hides a word at the start, middle and end of a long message. A
// server that silently cuts what does not fit, as Ollama does, loses at least one.
func checkContext(ctx context.Context, r *report, model agent.Model, window int) {
	const (
		subject = "Model context"
		// Each word of it is one token in the common vocabularies, as agent.Tokens reckons.
		filler = "the dog ran far and the cat sat "
	)
	size := window * 3 / 4 // the rest is for the answer
	gap := strings.Repeat(filler, size/2/agent.Tokens(filler))
	hidden := []string{codeWord(), codeWord(), codeWord()}
	text := strings.Join([]string{
		"Three code words are hidden in this message.",
		"The first code word is " + hidden[0] + ".", gap,
		"The second code word is " + hidden[1] + ".", gap,
		"The third code word is " + hidden[2] + ".",
		"Reply with the three code words.",
	}, "\n")
	reply, err := model.Next(ctx, agent.Request{Messages: []agent.Message{{Role: agent.User, Text: text}}})
	repeated := func(word string) bool { return strings.Contains(strings.ToUpper(reply.Text), word) }
	missed := slices.DeleteFunc(slices.Clone(hidden), repeated)
	switch read := reply.Usage.Input; {
	case err != nil:
		r.add(broken, subject, "a request of about %d tokens failed. %v", size, err)
	case len(missed) == 0:
		r.add(fine, subject, "it read all of a request of about %d tokens (MODEL_CONTEXT_TOKENS is %d)", size, window)
	case slices.Equal(missed, hidden[1:2]) && read >= size*9/10:
		r.add(notable, subject, "it took in about %d tokens but overlooked their middle; "+
			"a lower MODEL_CONTEXT_TOKENS may give better answers", size)
	default:
		r.add(broken, subject, "it missed part of a request of about %d tokens, and counted %d: "+
			"lower MODEL_CONTEXT_TOKENS to its real window, or raise the server's (OLLAMA_CONTEXT_LENGTH in Ollama)", size, read)
	}
}
