package openai

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/weft/weft/internal/agent"
	"github.com/weft/weft/internal/testkit/property"
)

const (
	done = "data: [DONE]\n\n"
	stop = `data: {"choices":[{"delta":{},"finish_reason":"stop"}]}` + "\n\n"
)

func delta(body string) string { return `data: {"choices":[{"delta":` + body + "}]}\n\n" }
func said(text string) string  { return delta(`{"content":` + string(must(json.Marshal(text))) + `}`) }
func called(parts string) string {
	return delta(`{"tool_calls":[` + parts + `]}`)
}

// provider returns a client of a server that runs handler.
func provider(t testing.TB, s Settings, handler http.HandlerFunc) *Client {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	s.BaseURL, s.Model = server.URL+"/v1"+s.BaseURL, "m"
	return NewClient(s)
}

func replaying(t testing.TB, s Settings, body string) (*Client, *[]string) {
	var requests []string
	return provider(t, s, func(w http.ResponseWriter, r *http.Request) {
		requests = append(requests, string(must(io.ReadAll(r.Body))))
		fmt.Fprint(w, body)
	}), &requests
}

func ask(text string) agent.Request {
	return agent.Request{Messages: []agent.Message{{Role: agent.User, Text: text}}}
}

// describe writes a reply on one line.
func describe(r agent.Reply) string {
	out := r.Text
	if r.Reasoning != "" {
		out = fmt.Sprintf("(%s)%s", strings.TrimSpace(r.Reasoning), out)
	}
	for _, c := range r.Calls {
		out += fmt.Sprintf("[%s %s]", c.Name, c.Args)
		if c.Broken {
			out += "!"
		}
	}
	return out
}

func TestChatStreams(t *testing.T) {
	t.Parallel()
	for name, tc := range map[string]struct{ body, want string }{
		"first chunk has no choices": {`data: {"choices":[],"prompt_filter_results":[]}` + "\n\n" + said("hi") + stop + done, "hi"},
		"no DONE":                    {said("hi") + stop, "hi"},
		"no finish reason":           {said("hi") + done, "hi"},
		"finish twice":               {said("hi") + stop + stop + done, "hi"},
		"many keep-alives":           {strings.Repeat(": wait\n\n", 1000) + said("hi") + "data:\n\nevent: ping\n\n" + done, "hi"},
		"BOM, CRLF and no space":     {"\ufeffdata:{\"choices\":[{\"delta\":{\"content\":\"hi\"}}]}\r\n\r\ndata:[DONE]\r\n", "hi"},
		"null error":                 {`data: {"error":null,"choices":[{"delta":{"content":"hi"}}]}` + "\n" + done, "hi"},
		"whole body":                 {"{\n \"choices\": [{\"message\": {\"content\": \"hi\",\n\"tool_calls\":[{\"id\":\"1\",\"function\":{\"name\":\"a\",\"arguments\":\"{}\"}}]}}]\n}", "hi[a {}]"},
		"long line":                  {said(strings.Repeat("x", 200_000)) + done, strings.Repeat("x", 200_000)},
		"refusal":                    {delta(`{"refusal":"no"}`) + done, "no"},
		"reasoning":                  {delta(`{"reasoning":"hm"}`) + said("hi") + done, "(hm)hi"},
		"reasoning under both names": {delta(`{"reasoning":"hm","reasoning_content":"hm"}`) + said("hi") + done, "(hm)hi"},
		"content in parts": {delta(`{"content":[{"type":"thinking","thinking":[{"type":"text","text":"hm"}]}]}`) +
			delta(`{"content":[{"type":"thinking","thinking":"m"},{"type":"text","text":"h"},{"type":"reference"}]}`) + said("i") + done, "(hmm)hi"},
		"null content":             {delta(`{"content":null}`) + said("hi") + done, "hi"},
		"think tags split":         {said("<th") + said("ink>hm</th") + said("ink>\n\nhi") + done, "(hm)hi"},
		"closing tag alone":        {said("hm\n</think>") + said("\n\nhi") + done, "(hm)hi"},
		"thinking never ends":      {said("<think>hm") + done, ""},
		"tags quoted in an answer": {said("Use <think> and </think>\nlike so") + done, "Use <think> and </think>\nlike so"},
		"closing tag in code":      {said("```\n</think>\n```") + done, "```\n</think>\n```"},
		"interleaved calls": {called(`{"index":0,"id":"1","function":{"name":"a","arguments":"{\"x\""}},{"index":1,"id":"2","function":{"name":"b"}}`) +
			called(`{"index":1,"function":{"arguments":"{\"y\":2}"}}`) + called(`{"index":0,"function":{"arguments":":1}"}}`) + done, `[a {"x":1}][b {"y":2}]`},
		"whole calls with no index or id": {called(`{"function":{"name":"a","arguments":"{\"x\":1}"}}`) + called(`{"function":{"name":"a","arguments":"{\"x\":2}"}}`) + stop, `[a {"x":1}][a {"x":2}]`},
		"every call has index 0":          {called(`{"index":0,"id":"1","function":{"name":"a","arguments":"{}"}}`) + called(`{"index":0,"id":"2","function":{"name":"a","arguments":"{}"}}`) + done, `[a {}][a {}]`},
		"every call has one id":           {called(`{"id":"1","function":{"name":"a","arguments":"{}"}},{"id":"1","function":{"name":"b","arguments":"{}"}}`) + done, `[a {}][b {}]`},
		"one id at two indexes": {called(`{"index":0,"id":"1","function":{"name":"a","arguments":"{\"x\":1}"}}`) +
			called(`{"index":1,"id":"1","function":{"name":"a","arguments":""}}`) + called(`{"index":1,"function":{"arguments":"{\"x\":2}"}}`) + done, `[a {"x":1}][a {"x":2}]`},
		"name repeated": {called(`{"index":0,"function":{"name":"a","arguments":"{\"x\":"}}`) + called(`{"index":0,"function":{"name":"a","arguments":"1}"}}`) +
			called(`{"index":0,"function":{"name":"a","arguments":""}}`) + done, `[a {"x":1}]`},
		"arguments as an object": {called(`{"id":"1","function":{"name":"a","arguments":{"x":1}}}`) + done, `[a {"x":1}]`},
		"no arguments":           {called(`{"id":"1","function":{"name":"a","arguments":null}}`) + done, `[a {}]`},
		"broken arguments":       {called(`{"id":"1","function":{"name":"a","arguments":"{\"x\":"}}`) + done, `[a {}]!`},
		"call at the limit":      {called(`{"id":"1","function":{"name":"a","arguments":"{}"}}`) + `data: {"choices":[{"finish_reason":"length"}]}` + "\n", `[a {}]!`},
	} {
		t.Run(name, func(t *testing.T) {
			client, _ := replaying(t, Settings{}, tc.body)
			reply, err := client.Next(t.Context(), ask("q"))
			if got := describe(reply); err != nil || got != tc.want {
				t.Fatalf("got %q, %v; want %q", got, err, tc.want)
			}
			ids := map[string]bool{"": true}
			for _, c := range reply.Calls {
				if ids[c.ID] {
					t.Errorf("call id %q is empty or used twice", c.ID)
				}
				ids[c.ID] = true
			}
			if reply.Usage.Input == 0 || reply.Usage.Output == 0 {
				t.Errorf("usage = %+v, want an estimate", reply.Usage)
			}
		})
	}
}

func TestResponsesStreams(t *testing.T) {
	t.Parallel()
	const message = `{"type":"message","content":[{"type":"output_text","text":"hi"}]}`
	const commentary = `{"type":"message","phase":"commentary","content":[{"type":"output_text","text":"wait"}]}`
	for name, tc := range map[string]struct{ body, want string }{
		"whole body":             {`{"object":"response","status":"completed","output":[` + message + `]}`, "hi"},
		"items only as they end": {`data: {"type":"response.output_item.done","item":` + message + "}\n" + `data: {"type":"response.completed","response":{"output":[]}}`, "hi"},
		"phases in a whole body": {`{"object":"response","output":[` + commentary + "," + message + `]}`, "hi"},
		"commentary with a call": {`{"object":"response","output":[` + commentary + `,{"type":"function_call","name":"a"}]}`, "wait[a {}]"},
		"phases told late":       {`data: {"type":"response.output_text.delta","delta":"waithi"}` + "\n" + `data: {"type":"response.completed","response":{"output":[` + commentary + "," + message + `]}}`, "hi"},
		"the answer twice":       {`{"object":"response","output":[` + message + "," + message + `]}`, "hi"},
		"broken arguments":       {`data: {"type":"response.completed","response":{"output":[{"type":"function_call","call_id":"1","name":"a","arguments":"{"}]}}`, "[a {}]!"},
		"arguments as an object": {`data: {"type":"response.completed","response":{"output":[{"type":"function_call","call_id":"1","name":"a","arguments":{"x":1}}]}}`, `[a {"x":1}]`},
	} {
		client, _ := replaying(t, Settings{API: ResponsesAPI}, tc.body)
		if reply, err := client.Next(t.Context(), ask("q")); err != nil || describe(reply) != tc.want {
			t.Errorf("%s: got %q, %v; want %q", name, describe(reply), err, tc.want)
		}
	}
}

func TestResponsesNeedTheirFinalEvent(t *testing.T) {
	t.Parallel()
	client, _ := replaying(t, Settings{API: ResponsesAPI}, `data: {"type":"response.output_text.delta","delta":"half"}`+"\n\n"+done)
	_, err := client.Next(t.Context(), ask("q"))
	wantPhrase(t, err, msgModelCutOff)
}

func TestWhatProvidersWantBack(t *testing.T) {
	t.Parallel()
	const call = `{"id":"1","function":{"name":"a","arguments":"{}"}`
	for name, tc := range map[string]struct {
		api, body, want string
	}{
		"thought signature": {ChatAPI, called(call+`,"extra_content":{"google":{"thought_signature":"sig"}}}`) + stop, `"extra_content":{"google":{"thought_signature":"sig"}}`},
		"reasoning_content": {ChatAPI, delta(`{"reasoning_content":"hm"}`) + called(call+"}") + done, `"reasoning_content":"hm"`},
		"empty reasoning":   {ChatAPI, delta(`{"reasoning_content":""}`) + called(call+"}") + done, `"reasoning_content":""`},
		"reasoning":         {ChatAPI, delta(`{"reasoning":"hm"}`) + called(call+"}") + done, `"content":"","reasoning":"hm"`},
		"reasoning_details": {ChatAPI, delta(`{"reasoning_details":[{"n":1}]}`) + delta(`{"reasoning_details":[{"n":2}]}`) + called(call+"}") + done, `"reasoning_details":[{"n":1},{"n":2}]`},
		"reasoning_details in fragments": {ChatAPI, delta(`{"reasoning_details":[{"type":"reasoning.text","index":0,"text":"a","signature":""}]}`) +
			delta(`{"reasoning_details":[{"type":"reasoning.text","index":1,"text":"c"},{"type":"reasoning.encrypted","index":0,"data":"x"},{"type":"reasoning.encrypted","index":0,"data":"y"}]}`) +
			delta(`{"reasoning_details":[{"type":"reasoning.text","index":0,"text":"b"},{"type":"reasoning.text","index":0,"signature":"s"}]}`) + called(call+"}") + done,
			`[{"index":0,"signature":"s","text":"ab","type":"reasoning.text"},{"index":1,"text":"c","type":"reasoning.text"},` +
				`{"data":"x","index":0,"type":"reasoning.encrypted"},{"data":"y","index":0,"type":"reasoning.encrypted"}]`},
		"encrypted reasoning": {ResponsesAPI, `data: {"type":"response.completed","response":{"output":[{"type":"reasoning","encrypted_content":"sealed"},{"type":"function_call","call_id":"1","name":"a","arguments":"{}"}]}}`,
			`{"type":"reasoning","encrypted_content":"sealed"},{"type":"function_call","call_id":"1"`},
	} {
		client, requests := replaying(t, Settings{API: tc.api}, tc.body)
		req := ask("q")
		req.Messages = append(req.Messages, must(client.Next(t.Context(), req)).Message, agent.Message{Role: agent.ToolResult, CallID: "1", Text: "r"})
		must(client.Next(t.Context(), req))
		req.Model = "another"
		must(client.Next(t.Context(), req))
		if same := (*requests)[1]; !strings.Contains(same, tc.want) {
			t.Errorf("%s: %s is missing from %s", name, tc.want, same)
		}
		if other := (*requests)[2]; strings.Contains(other, tc.want) || !strings.Contains(other, `"name":"a"`) {
			t.Errorf("%s: another model was sent %s", name, other)
		}
	}
}

func TestRequestBodies(t *testing.T) {
	t.Parallel()
	req := agent.Request{System: "s", Tools: []agent.Tool{{Name: "a"}}, Messages: []agent.Message{
		{Role: agent.User, Text: "q", Images: []agent.File{{Type: "image/png", Data: []byte("x")}}},
		{Role: agent.Assistant, Calls: []agent.Call{{ID: "1", Name: "a", Args: []byte("{}")}}},
		{Role: agent.ToolResult, CallID: "1", Text: "r"},
	}}
	const chatRest = `"model":"m","stream":true,"tools":[{"type":"function","function":{"name":"a","parameters":{"type":"object","properties":{}}}}]`
	chatMessages := func(content string) string {
		return `"messages":[{"role":"system","content":"s"},
			{"role":"user","content":[{"type":"image_url","image_url":{"url":"data:image/png;base64,eA=="}},{"type":"text","text":"q"}]},
			{"role":"assistant","content":` + content + `,"tool_calls":[{"id":"1","type":"function","function":{"name":"a","arguments":"{}"}}]},
			{"role":"tool","content":"r","tool_call_id":"1"}],`
	}
	for want, s := range map[string]Settings{
		`{` + chatMessages(`""`) + chatRest + `,"stream_options":{"include_usage":true}}`: {},
		`{` + chatMessages(`null`) + chatRest + `,"temperature":0}`:                       {NullContent: true, ExtraBody: `{"temperature":0,"stream_options":null}`},
		`{"model":"m","stream":true,"store":false,"include":["reasoning.encrypted_content"],"instructions":"s",
			"tools":[{"type":"function","name":"a","strict":false,"parameters":{"type":"object","properties":{}}}],
			"input":[{"role":"user","content":[{"type":"input_image","detail":"auto","image_url":"data:image/png;base64,eA=="},{"type":"input_text","text":"q"}]},
			{"type":"function_call","call_id":"1","name":"a","arguments":"{}"},{"type":"function_call_output","call_id":"1","output":"r"}]}`: {API: ResponsesAPI},
	} {
		client, requests := replaying(t, s, `data: {"type":"response.completed","response":{}}`+"\n\n"+done)
		must(client.Next(t.Context(), req))
		var got, wanted any
		if json.Unmarshal([]byte((*requests)[0]), &got) != nil || json.Unmarshal([]byte(want), &wanted) != nil {
			t.Fatalf("not JSON: %s or %s", (*requests)[0], want)
		}
		if diff := cmp.Diff(wanted, got); diff != "" {
			t.Errorf("%+v (-want +got):\n%s", s, diff)
		}
	}
}

func TestChunkingDoesNotChangeTheAnswer(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom([]string{"a", "字", " ", "\n", "<", "`"})).Draw(t, "answer"), "")
		raw := rapid.SampledFrom([]string{"", "<think>SECRET</think>", "\n<think>\nSECRET\n</think>\n\n"}).Draw(t, "thinking") + text
		want := strings.TrimLeft(text, " \n")
		d := draft{onText: func(shown string) {
			if !strings.HasPrefix(want, shown) {
				t.Fatalf("showed %q on the way to %q", shown, want)
			}
		}}
		for rest := []rune(raw); len(rest) > 0; {
			n := rapid.IntRange(1, len(rest)).Draw(t, "chunk")
			d.write(string(rest[:n]))
			rest = rest[n:]
		}
		if got := d.answer(); got != want {
			t.Fatalf("answer = %q, want %q", got, want)
		}
	})
}

func BenchmarkStream(b *testing.B) {
	const chunk = `data: {"id":"chatcmpl-123456789","object":"chat.completion.chunk","created":1790000000,"model":"m","choices":[{"index":0,"delta":{"content":"word "},"finish_reason":null}]}` + "\n\n"
	for _, n := range []int{1, 300, 3000} {
		b.Run(fmt.Sprint(n, "words"), func(b *testing.B) {
			body := []byte(strings.Repeat(chunk, n) + stop + done)
			client := provider(b, Settings{}, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(body) })
			req := ask("q")
			req.OnText = func(string) {}
			b.ReportAllocs()
			for b.Loop() {
				must(client.Next(b.Context(), req))
			}
		})
	}
}

func TestAContinuationKeepsTheSpaceThatItStartsWith(t *testing.T) {
	t.Parallel()
	const atLimit = `data: {"choices":[{"finish_reason":"length"}]}` + "\n\n"
	client, _ := replaying(t, Settings{}, said("\n")+said("41")+atLimit+done)
	req := ask("count")
	start := must(client.Next(t.Context(), req))
	req.Messages = append(req.Messages, start.Message, agent.Message{Role: agent.User, Text: "go on"})
	rest := must(client.Next(t.Context(), req))
	if got := start.Text + rest.Text; got != "41\n41" {
		t.Errorf("got %q", got)
	}
}
