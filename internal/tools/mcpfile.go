package tools

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
)

const (
	mcpFile          = "mcp.json"
	longestPlainPath = 24
)

// A serverConfig is one entry of mcp.json. Unknown keys are ignored, as the
// file is often shared with other MCP clients; a misspelt one grants nothing.
type serverConfig struct {
	Type     string            `json:"type"`
	Disabled bool              `json:"disabled"`
	Command  string            `json:"command"`
	Args     []string          `json:"args"`
	Env      map[string]string `json:"env"`
	Cwd      string            `json:"cwd"`
	URL      string            `json:"url"`
	Headers  map[string]string `json:"headers"`
	CAFile   string            `json:"caFile"`

	Experts   []string `json:"experts"` // who gets its tools without naming it
	Allow     []string `json:"allow"`   // patterns for the tools that run without approval
	Approvers []string `json:"approvers"`

	secrets []string
	problem error // why it cannot be used; it does not spoil the other entries
}

func parseServers(text string) (map[string]serverConfig, error) {
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	var file struct {
		Servers map[string]json.RawMessage `json:"mcpServers"`
	}
	err := json.Unmarshal([]byte(text), &file)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("line %d: %w (JSON allows no comments, trailing commas or curly quotes)", 1+strings.Count(text[:syntax.Offset], "\n"), err)
	}
	if err != nil || file.Servers == nil {
		return nil, errors.New(`it must have the form {"mcpServers": {"name": {...}}}`)
	}
	servers := map[string]serverConfig{}
	for name, entry := range file.Servers {
		var c serverConfig
		if c.problem = json.Unmarshal(entry, &c); c.problem == nil {
			c.problem = cmp.Or(c.expand(), c.validate())
		}
		if !c.Disabled {
			servers[strings.ToLower(name)] = c
		}
	}
	return servers, nil
}

// expand fills in ${NAME} and ${NAME:-default} from the environment, and notes the secrets.
func (c *serverConfig) expand() (err error) {
	variable := regexp.MustCompile(`\$\{(?:env:)?(\w+)(:-[^}]*)?\}`)
	expand := func(text string) string {
		return variable.ReplaceAllStringFunc(text, func(reference string) string {
			parts := variable.FindStringSubmatch(reference)
			name, fallback := parts[1], parts[2]
			value := cmp.Or(os.Getenv(name), strings.TrimPrefix(fallback, ":-"))
			if value == "" && fallback == "" {
				err = fmt.Errorf("it uses ${%s}, which is not set", name)
			}
			if namesSecret(name) {
				c.secrets = append(c.secrets, value)
			}
			return value
		})
	}
	c.Command, c.URL, c.Cwd = expand(c.Command), expand(c.URL), expand(c.Cwd)
	// Hosted servers often carry their key in the address, which errors repeat.
	if address, err := url.Parse(c.URL); err == nil && len(address.RequestURI()) > longestPlainPath {
		c.secrets = append(c.secrets, address.RequestURI())
	}
	for i, arg := range c.Args {
		c.Args[i] = expand(arg)
	}
	for _, values := range []map[string]string{c.Env, c.Headers} {
		for _, name := range slices.Sorted(maps.Keys(values)) {
			if values[name] = expand(values[name]); namesSecret(name) {
				c.secrets = append(c.secrets, strings.TrimPrefix(values[name], "Bearer "))
			}
		}
	}
	return err
}

func (c *serverConfig) validate() error {
	address, err := url.Parse(c.URL)
	switch {
	case (c.Command == "") == (c.URL == ""):
		return errors.New(`give it either a "command" or a "url"`)
	case strings.EqualFold(c.Type, "sse"):
		return errors.New(`the old "sse" transport is not supported; use the server's streamable HTTP address, which usually ends in /mcp`)
	case c.URL != "" && (err != nil || address.Scheme != "http" && address.Scheme != "https"):
		return errors.New(`"url" must start with http:// or https://`)
	}
	for _, pattern := range c.Allow {
		if _, err := path.Match(pattern, ""); err != nil {
			return fmt.Errorf(`"allow": %q: %w`, pattern, err)
		}
	}
	return nil
}

// allows reports whether the operator lets a tool run unapproved. What a server
// says of its own tools, such as that they only read, counts for nothing.
func (c *serverConfig) allows(tool string) bool {
	return slices.ContainsFunc(c.Allow, func(pattern string) bool {
		ok, _ := path.Match(pattern, tool)
		return ok
	})
}
