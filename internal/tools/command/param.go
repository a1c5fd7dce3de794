package command

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/google/jsonschema-go/jsonschema"
)

const (
	maxValueBytes = 256
	// plainValue admits the names of containers, hosts and units, and no path.
	plainValue = `[A-Za-z0-9][A-Za-z0-9_.:@-]*`
)

// A param is a place in a command that the model fills in.
type param struct {
	Description string   `yaml:"description"`
	Default     *string  `yaml:"default"` // without one, the parameter is required
	Enum        []string `yaml:"enum"`
	Pattern     string   `yaml:"pattern"`
	Min         *int     `yaml:"min"`
	Max         *int     `yaml:"max"`
}

func (p param) isNumber() bool { return p.Min != nil || p.Max != nil }

func (p param) bounds() (least, most int) {
	return *cmp.Or(p.Min, new(0)), *cmp.Or(p.Max, new(math.MaxInt32))
}

func schemaOf(params map[string]param) json.RawMessage {
	schema := jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}}
	for _, name := range slices.Sorted(maps.Keys(params)) {
		p := params[name]
		property := &jsonschema.Schema{Type: "string", Description: p.Description}
		if p.isNumber() {
			least, most := p.bounds()
			property.Type = "integer"
			property.Minimum, property.Maximum = new(float64(least)), new(float64(most))
		}
		for _, choice := range p.Enum {
			property.Enum = append(property.Enum, choice)
		}
		if p.Default == nil {
			schema.Required = append(schema.Required, name)
		} else {
			property.Description = strings.TrimPrefix(property.Description+"; default "+*p.Default, "; ")
		}
		schema.Properties[name] = property
	}
	data, _ := json.Marshal(schema) // it holds only strings and numbers
	return data
}

func (p param) check(value string) error {
	switch {
	case value == "":
		return errors.New("a value is required")
	case len(value) > maxValueBytes:
		return fmt.Errorf("a value is at most %d bytes", maxValueBytes)
	case len(p.Enum) > 0:
		if !slices.Contains(p.Enum, value) {
			return fmt.Errorf("%q is not one of %s", value, strings.Join(p.Enum, ", "))
		}
	case p.isNumber():
		least, most := p.bounds()
		if n, err := strconv.Atoi(value); err != nil || n < least || n > most {
			return fmt.Errorf("%q is not a whole number from %d to %d", value, least, most)
		}
	case strings.HasPrefix(value, "-") || strings.ContainsFunc(value, func(r rune) bool { return !unicode.IsPrint(r) }):
		// Whatever the pattern allows: it would be read as a flag, or hide from the approver.
		return fmt.Errorf("%q starts with a hyphen or has an invisible character", value)
	default:
		pattern := cmp.Or(p.Pattern, plainValue)
		if ok, _ := regexp.MatchString(`^(?:`+pattern+`)$`, value); !ok {
			return fmt.Errorf("%q does not match %s", value, pattern)
		}
	}
	return nil
}

func paramsIn(arg string) (names []string) {
	fill(arg, func(name string) string {
		names = append(names, name)
		return ""
	})
	return names
}

// fill replaces $name and ${name} in arg, and $$ with a dollar sign.
func fill(arg string, value func(name string) string) string {
	return os.Expand(arg, func(name string) string {
		if name == "$" {
			return name
		}
		return value(name)
	})
}
