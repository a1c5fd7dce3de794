package kube

import (
	"os"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

// full returns the fields of a complete deployment, by module.
func full(t *testing.T) (fields map[string]string) {
	data, err := os.ReadFile("testdata/complete.yaml")
	if err == nil {
		err = yaml.Unmarshal(data, &fields)
	}
	if err != nil {
		t.Fatal(err)
	}
	return fields
}

func sources(fields map[string]string) map[string]Source {
	all := map[string]Source{}
	for name, text := range fields {
		all[name] = Source{YAML: text}
	}
	return all
}

func TestValuesArriveAsTyped(t *testing.T) {
	t.Parallel()
	for typed, want := range map[string]string{
		"\n  A: “a: b” # note\r\n":             "a: b",
		"{A: “1”, B: “2”}":                     "1",
		"\n  A: #alerts":                       "#alerts",
		"\n  A: #alerts\n  B: x":               "#alerts",
		"\n  A: tell #ops or #dev # a comment": "tell #ops or #dev",
		"\n  A: \"\"":                          "",
		"\n  A：010":                            "010",
		"\n  A: ‘1.10’":                        "1.10",
		"\n  A: 点击“确定”":                        "点击“确定”",
		"\n  A: \"say “hi”\"":                  "say “hi”",
		"\n  A: “yes” or “no”":                 "“yes” or “no”",
	} {
		var s spec
		if _, err := s.read("environment", Source{YAML: "variables: " + typed}); err != nil || s.Variables["A"] != want {
			t.Errorf("%q gave %q, %v; want %q", typed, s.Variables["A"], err, want)
		}
	}
}

func TestAVariableFollowsThoseThatItUses(t *testing.T) {
	variables := map[string]string{"API": "$(BASE)/v1", "BASE": "http://$(HOST)$(UNSET)", "HOST": "db", "LOOP": "$(LOOP)"}
	if got := strings.Join(inOrderOfUse(variables), " "); got != "HOST BASE API LOOP" {
		t.Errorf("got %s", got)
	}
}

func TestARequestMayEqualItsLimit(t *testing.T) {
	t.Parallel()
	if _, err := Check("resources", Source{YAML: "cpu_request: 700m\ncpu_limit: 0.7"}); err != nil {
		t.Error(err)
	}
}

func TestWrongFieldsAreNamed(t *testing.T) {
	t.Parallel()
	for _, c := range [][3]string{
		{"basics", "name: Checkout API", "`name` is not valid"},
		{"basics", "label: x", "no field `label`"},
		{"image", "repository: shop/checkout:1.0", "`repository` is not valid"},
		{"image", Form("image"), "image.repository, image.tag"},
		{"resources", "memory_request: 512m", "`memory_request` is not valid"},
		{"resources", "cpu_request: 2\ncpu_limit: 500m", "above its limit"},
		{"environment", "variables: {STRIPE_API_KEY: hunter2}", "looks like a secret"},
		{"environment", "variables: {DB: 'postgres://app:hunter2@db/app'}", "looks like a secret"},
		{"environment", "secrets: {DB: hunter2}", "`secrets.DB` is not valid"},
		{"environment", "variables: {SECRET_KEY_BASE: hunter2}", "looks like a secret"},
		{"environment", "secrets: hunter2", "`secrets` takes lines"},
		{"environment", "variables: {}\n---\nsecrets: {DB: db/password}", "`---`"},
		{"network", "port: 70000", "`port` is not valid"},
		{"network", "port: 0", "need a port"},
		{"rollout", "replicas: -1", "`replicas` is not valid"},
		{"rollout", "replicas: 2.5", "`replicas` is not valid"},
		{"rollout", "replicas: 010", "`replicas` is not valid"},
		{"rollout", "replicas: 2\nReplicas: 3", "`replicas` is given twice"},
		{"health", "period_seconds: 0.5", "`period_seconds` is not valid"},
		{"network", "port: 80.5", "`port` is not valid"},
		{"environment", "variables:\n  A: b\n  NOTE: key: hunter2", "near `NOTE`"},
		{"environment", "variables:\n  NOTE: !urgent fix", "`variables.NOTE` takes one value"},
		{"environment", "variables:\n  HOSTS: [a, b]", "`variables.HOSTS` takes one value"},
		{"rollout", "max_surge: 0\nmax_unavailable: 0%", "cannot both be 0"},
	} {
		fields := full(t)
		fields[c[0]] = c[1]
		if _, err := Manifests(sources(fields)); err == nil || !strings.Contains(err.Error(), c[2]) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: error = %v, want one with %q", c[1], err, c[2])
		}
	}
	for _, name := range Modules() {
		if missing, err := Check(name, Source{YAML: Form(name)}); err != nil || len(missing) == 0 {
			t.Errorf("the blank form of %s lacks %v, %v", name, missing, err)
		}
	}
}

func TestBlanksAndPlaceholdersAreGaps(t *testing.T) {
	t.Parallel()
	for _, c := range [][3]string{
		{"environment", "variables:\n  A:\n  B: TBD\n  C: 待定\n  D:  # ask Kim\n  E: [TODO]\n  F: todo-app", "variables.A variables.B variables.C variables.D variables.E"},
		{"environment", "variables: TBD", "variables"},
		{"environment", "secrets:\n  DB:", "secrets.DB"},
		{"basics", "name: a\nversion: 1\nnamespace: tbd\ndescription: 负责人待定", "namespace description"},
		{"rollout", "replicas: TBD", "replicas"},
		{"storage", "volumes:\n- {name: a, mount_path: /a, size: ...}\n-", "volumes[0].size volumes[1].name volumes[1].mount_path volumes[1].size"},
	} {
		if missing, err := Check(c[0], Source{YAML: c[1]}); strings.Join(missing, " ") != c[2] || err != nil {
			t.Errorf("%q lacks %v, %v", c[1], missing, err)
		}
	}
}
