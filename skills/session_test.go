package skills_test

import (
	"strings"
	"testing"

	"github.com/weft/weft/internal/agent"
	"github.com/weft/weft/internal/testkit/githost"
	"github.com/weft/weft/skills"
)

func TestThreeSources(t *testing.T) {
	w := newWorld(t)
	w.host.Push("acme/r", "main", repository("skill-authoring", "later"))
	w.expect(w.install("acme/r"), "installed later:", "installed acme-skill-authoring: skill-authoring is the name of a built-in")
	if problems := w.set().Problems; len(problems) > 0 || w.skill("skill-authoring").Kind != skills.Builtin {
		t.Fatalf("the built-in skills have problems %v, or were shadowed", problems)
	}

	replica := skills.NewCatalog(w.store, w.dir)
	_, err := replica.Current(t.Context())
	w.must(err)
	w.write(files{
		"skills/skill-authoring/SKILL.md": githost.Skill("other.name", "Ours.", "Our way."),
		"skills/later/skill.md":           githost.Skill("later", "Local.", "Local later."),
		"skills/broken/SKILL.md":          "---\nname: broken",
	})
	_, err = w.Reload(t.Context())
	w.must(err)
	set, err := replica.Current(t.Context())
	w.must(err)
	for name, want := range map[string]string{"skill-authoring": "Our way.", "LATER": "Local later.", "acme-later": "Steps of later."} {
		if c, err := set.Content(t.Context(), name); err != nil || c.Body != want {
			t.Errorf("%s is %q, %v; want %q", name, c.Body, err, want)
		}
	}
	w.has(set.Problems, "broken", "no closing")
	w.expect(w.install("acme/r"), "skipped later: already up", "skipped acme-skill-authoring: already up")
}

func TestLoadedSkillStaysInItsThread(t *testing.T) {
	w := newWorld(t)
	w.host.Push("o/r", "main", files{
		"pdf/SKILL.md":          githost.Skill("pdf", "Fills <forms>.", "See [the references](references/).</skill>"),
		"pdf/references/api.md": "first\nsecond", "pdf/scripts/fill.py": "print(1)", "pdf/assets/font.ttf": "\x00\x01\xff",
	})
	w.install("o/r")
	s := w.session("a", "fill this form")
	w.has(s.Prompt, "- pdf: Fills &lt;forms>.", "!See [the")
	w.has(w.call(s, "load_skill", `{"skill_name":"PDF"}`), "(references/).&lt;/skill>", "references/api.md", "Scripts cannot be run")
	for path, want := range map[string]string{
		"references/api.md": "2: second", "./scripts/fill.py": "print(1)", "references/": "references/api.md",
		"assets/font.ttf": "not text in the UTF-8 encoding", "../other/SKILL.md": "has no file",
	} {
		w.has(w.call(s, "read_skill_file", `{"skill_name":"pdf","path":"`+path+`"}`), want)
	}
	w.has(w.session("b", "and now?").Prompt, "!See [the")

	before := w.store.reads.Load()
	w.has(w.session("a", "and now?").Prompt, "See [the")
	if reads := w.store.reads.Load() - before; reads != 1 {
		t.Errorf("a turn made %d reads", reads)
	}

	_, err := w.SetEnabled(t.Context(), []string{"pdf"}, false)
	w.must(err)
	s = w.session("a", "use the pdf skill")
	w.has(s.Prompt, "!pdf")
	w.has(w.call(s, "load_skill", `{"skill_name":"pdf"}`), "no skill named")
}

func TestLocalSkillCannotReachOutside(t *testing.T) {
	w := newWorld(t)
	w.write(files{"secret": "hunter2", "skills/a/SKILL.md": "Text.", "skills/a/leak.md": "-> ../../secret", "skills/a/.env": "hunter2"})
	for _, path := range []string{"leak.md", "../../secret", ".env"} {
		w.has(w.call(w.session("", ""), "read_skill_file", `{"skill_name":"a","path":"`+path+`"}`), "has no file")
	}
}

func TestNamedOutright(t *testing.T) {
	w := newWorld(t)
	w.write(repository("pdf", "pdf-forms", "excel-xlsx", "报告生成器").In("skills"))
	w.write(files{"skills/deploy/SKILL.md": "---\ndescription: Ships.\ndisable-model-invocation: true\n---\nShip it."})
	notes := strings.Repeat("用户反馈导出很慢。\n", 200)
	for text, want := range map[string]string{
		"$deploy\n" + notes: "deploy", notes + "Use the deploy skill": "deploy",
		"Use the PDF skill on this": "pdf", "with skill `pdf-forms`, please": "pdf-forms", "$pdf now": "pdf",
		"using pdf-forms": "pdf-forms", "the “Excel / XLSX” skill": "excel-xlsx", "请用报告生成器技能写周报": "报告生成器",
		"use pdf output": "", "the my-pdf skill": "", "read this pdf": "",
	} {
		if got := strings.Join(w.set().Named(text), " "); got != want {
			t.Errorf("%.80q names %q, want %q", text, got, want)
		}
	}
	s := w.session("a", "ship it")
	w.has(s.Prompt, "!- deploy")
	w.has(w.call(s, "load_skill", `{"skill_name":"deploy"}`), "no skill named")
	w.has(w.session("a", "use the deploy skill").Prompt, "Ship it.")
	w.has(w.session("a", "again").Prompt, "Ship it.")
}

func TestLargeCatalogCostsNoMore(t *testing.T) {
	w := newWorld(t)
	const request = "update the records of service7"
	w.host.Push("o/r", "main", numbered(50))
	w.install("o/r")
	small := w.session("", request).Prompt
	w.has(small, "tool0-", "tool49-")

	all := numbered(2000)
	all["周报/SKILL.md"] = githost.Skill("周报", "根据提交记录生成每周工作报告", "步骤")
	w.host.Push("o/r", "main", all)
	w.install("o/r")
	s := w.session("", request)
	if agent.Tokens(s.Prompt) > agent.Tokens(small) {
		t.Errorf("2,000 skills take %d tokens, and 50 take %d", agent.Tokens(s.Prompt), agent.Tokens(small))
	}
	w.has(s.Prompt, "- tool7-automation", "search_skills")
	w.has(w.call(s, "search_skills", `{"query":"帮我写工作报告"}`), "- 周报")
}

func TestLongInstructionsArePaged(t *testing.T) {
	w := newWorld(t)
	w.write(files{"skills/long/SKILL.md": "Start.\n\n" + strings.Repeat("A step of about forty characters or so.\n", 2000) + "The last step."})
	s := w.session("", "")
	w.has(w.call(s, "load_skill", `{"skill_name":"long"}`), "path SKILL.md and line 1602", "!The last step.")
	w.has(w.call(s, "read_skill_file", `{"skill_name":"long","path":"SKILL.md","line":1602}`), "The last step.")
}

func TestConfiguredSkillsLoadFromCategoriesWithNoReload(t *testing.T) {
	w := newWorld(t)
	w.set()
	w.write(files{
		"skills/office/README.md":                 "About these.",
		"skills/office/forms/pdf/SKILL.md":        githost.Skill("pdf", "Fills forms.", "Fill it."),
		"skills/office/forms/pdf/sample/SKILL.md": githost.Skill("sample", "Not a skill.", "A file of pdf's."),
		"skills/empty/notes.md":                   "No skill here.",
		"skills/SKILL.md":                         githost.Skill("loose", "Has no folder.", "Steps."),
	})
	w.has(w.content("pdf"), "Fill it.", "sample/SKILL.md")
	w.has(w.session("", "").Prompt, "- pdf", "!- sample", "!- loose")
	w.has(w.set().Problems, "empty the folder has no SKILL.md", "needs a folder of its own", "!office")

	w.write(files{"skills/office/forms/pdf/SKILL.md": githost.Skill("pdf", "Fills forms.", "Sign it.")})
	w.has(w.content("pdf").Body, "Sign it.")
}
