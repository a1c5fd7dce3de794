package skills_test

import (
	"slices"
	"testing"

	"github.com/weft/weft/internal/sandbox"
	"github.com/weft/weft/internal/testkit/githost"
)

func withPython() (sandbox.Inventory, error) {
	return sandbox.Inventory{Programs: []string{"python3"}, Python: []string{"os"}}, nil
}

func TestASkillsFolderHasOneMeaning(t *testing.T) {
	w := newWorld(t)
	w.Inventory = withPython
	w.write(files{
		"skills/pdf/SKILL.md":        githost.Skill("pdf", "Fills forms.", "Run ${CLAUDE_SKILL_DIR}/scripts/fill.py, and see {baseDir}/more.md."),
		"skills/pdf/more.md":         "Then run {baseDir}/scripts/fill.py again.",
		"skills/pdf/scripts/fill.py": "print(1)",
	})
	s := w.session("a", "")
	w.has(w.call(s, "load_skill", `{"skill_name":"pdf"}`), "Run skills/pdf/scripts/fill.py, and see skills/pdf/more.md", "!cannot be run")
	for _, path := range []string{"{baseDir}/more.md", "${CLAUDE_SKILL_DIR}/more.md", "./skills/pdf/more.md", "more.md"} {
		w.has(w.call(s, "read_skill_file", `{"skill_name":"pdf","path":"`+path+`"}`), "Then run skills/pdf/scripts/fill.py")
	}
	w.has(w.call(s, "read_skill_file", `{"skill_name":"pdf","path":"{baseDir}"}`), "scripts/fill.py")
}

func TestTheTableSkillIsListedOnlyWhereScriptsRun(t *testing.T) {
	w := newWorld(t)
	w.has(w.session("", "").Prompt, "!table-analysis")
	w.Inventory = withPython
	w.has(w.session("", "").Prompt, "- table-analysis")
}

func TestALargeCatalogFindsTheTableSkillOnlyWhereScriptsRun(t *testing.T) {
	w := newWorld(t)
	w.host.Push("o/r", "main", numbered(200))
	w.install("o/r")
	const request, query = "chart this CSV table", `{"query":"chart a CSV table"}`
	s := w.session("", request)
	w.has(s.Prompt+w.call(s, "search_skills", query), "!table-analysis")

	w.Inventory = withPython
	s = w.session("", request)
	w.has(s.Prompt, "- table-analysis")
	w.has(w.call(s, "search_skills", query), "- table-analysis")
}

func TestAnInstallFindsMissingImports(t *testing.T) {
	w := newWorld(t)
	w.Inventory = withPython
	w.host.Push("o/r", "main", files{
		"scanpy/SKILL.md":       githost.Skill("scanpy", "Analyses cells.", "Steps."),
		"scanpy/scripts/run.py": "import os, scanpy",
	})
	if got := w.install("o/r").Results[0].Missing; !slices.Equal(got, []string{"scanpy"}) {
		t.Errorf("got %q", got)
	}
}

func TestAConfiguredSkillIsKnownToHaveScripts(t *testing.T) {
	w := newWorld(t)
	w.write(files{"skills/with/SKILL.md": "Run it.", "skills/with/scripts/a.py": "print(1)", "skills/without/SKILL.md": "Text."})
	for name, want := range map[string]bool{"with": true, "without": false} {
		if skill, err := w.set().Find(name); err != nil || skill.Scripts != want {
			t.Errorf("%s has scripts: %t, %v", name, skill.Scripts, err)
		}
	}
}
