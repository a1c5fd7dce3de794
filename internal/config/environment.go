package config

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/caarlos0/env/v11"
	"github.com/joho/godotenv"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Environment adds what .env in the working folder holds, if there is such a
// file, to the process's environment, which wins, and returns the result. That
// way mcp.json, commands.yaml and HTTPS_PROXY see the file's values too.
func Environment() (map[string]string, error) {
	file, err := readDotEnv(".env")
	if err != nil {
		return nil, err
	}
	for name, value := range file {
		if _, set := os.LookupEnv(name); !set {
			err = errors.Join(err, os.Setenv(name, value))
		}
	}
	return env.ToMap(os.Environ()), err
}

var curlyQuotes = strings.NewReplacer("“", `"`, "”", `"`, "‘", "'", "’", "'")

func readDotEnv(path string) (map[string]string, error) {
	f, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return map[string]string{}, nil
	}
	if err != nil {
		return nil, err
	}
	defer f.Close()
	text, err := io.ReadAll(transform.NewReader(f, unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", path, err)
	}
	parsed, err := godotenv.Unmarshal(curlyQuotes.Replace(string(text)))
	if _, nameless := parsed[""]; err != nil || nameless {
		// The library's error quotes the rest of the file, secrets and all.
		return nil, fmt.Errorf("%s has a line that is not NAME=value, or a quote that is not closed, after its first %d settings", path, len(parsed))
	}
	values := map[string]string{}
	for name, value := range parsed {
		values[strings.ToUpper(name)] = value
	}
	return values, nil
}
