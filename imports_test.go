package main

import (
	"go/build"
	"io/fs"
	"path/filepath"
	"regexp"
	"testing"
)

// rules keep imports running one way. Each says which packages must not import what.
var rules = []struct{ packages, except, imports string }{
	{`^store$`, ``, `weft/|slack-go`},
	{`^bot$`, ``, `weft/(handlers|skills|internal/(agent|document|experts|tools))|go-openai`},
	{`^(skills|internal/(agent|document|experts|extract|search|tools|webpage))`, ``, `weft/(bot|handlers)|slack-go`},
	{`^handlers$`, ``, `weft/handlers/`},
	{`^(bot|handlers|skills)`, ``, `weft/internal/(app|cli|config|sandbox|slacksim|modelsim)`},
	{`.`, `^store|^internal/bench`, `go-redis|modernc\.org|database/sql`},
	{`.`, `^internal/agent$`, `go-openai`},
}

func TestImportsRunOneWay(t *testing.T) {
	checked := 0
	err := filepath.WalkDir(".", func(dir string, d fs.DirEntry, err error) error {
		if err != nil || !d.IsDir() {
			return err
		}
		if d.Name() == ".git" || d.Name() == "node_modules" {
			return filepath.SkipDir
		}
		pkg, _ := build.ImportDir(dir, 0) // a folder without Go files has no imports
		dir = filepath.ToSlash(dir)
		for _, rule := range rules {
			if !regexp.MustCompile(rule.packages).MatchString(dir) || rule.except != "" && regexp.MustCompile(rule.except).MatchString(dir) {
				continue
			}
			for _, path := range pkg.Imports {
				if checked++; regexp.MustCompile(rule.imports).MatchString(path) {
					t.Errorf("%s imports %s", dir, path)
				}
			}
		}
		return nil
	})
	if err != nil || checked == 0 {
		t.Fatalf("checked %d imports: %v", checked, err)
	}
}
