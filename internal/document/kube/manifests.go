package kube

import (
	"bytes"
	_ "embed"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template"
)

// Every value but a count enters the template through q or share, so none can be read as YAML.
//
//go:embed manifests.yaml.tmpl
var manifests string

// Manifests returns a Deployment and whichever of a Service, an Ingress and
// volume claims it needs, from each module's YAML. It refuses to guess: all
// modules must be complete.
func Manifests(sources map[string]Source) ([]byte, error) {
	var s spec
	var lacking []string
	for _, name := range Modules() {
		missing, err := s.read(name, sources[name])
		if err != nil {
			return nil, err
		}
		for _, field := range missing {
			lacking = append(lacking, name+"."+field)
		}
	}
	if len(lacking) > 0 {
		return nil, msgIncomplete.Err(strings.Join(lacking, ", "))
	}
	if s.Port == "0" && (s.Liveness != "none" || s.Readiness != "none") {
		return nil, msgProbeNeedsPort.Err()
	}
	probes := map[string]string{"liveness": s.Liveness, "readiness": s.Readiness}
	var out bytes.Buffer
	err := template.Must(template.New("").Funcs(template.FuncMap{
		"q":            quote,
		"share":        share,
		"inOrderOfUse": inOrderOfUse,
		"split":        strings.Split,
		"port":         func() (int, error) { return strconv.Atoi(s.Port) },
		"probes":       func() map[string]string { return probes },
	}).Parse(manifests)).Execute(&out, s)
	return out.Bytes(), err
}

var reference = regexp.MustCompile(`\$\(([^()]+)\)`)

// inOrderOfUse puts each variable after those that it names as $(NAME), since Kubernetes expands only earlier ones.
func inOrderOfUse(variables map[string]string) (names []string) {
	left := maps.Clone(variables)
	var add func(name string)
	add = func(name string) {
		value, isLeft := left[name]
		if !isLeft {
			return
		}
		delete(left, name)
		for _, used := range reference.FindAllStringSubmatch(value, -1) {
			add(used[1])
		}
		names = append(names, name)
	}
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		add(name)
	}
	return names
}

// quote relies on every escape that Go writes meaning the same in YAML.
func quote(s string) string { return strconv.Quote(s) }

// share writes a count as a number and a percentage as a string.
func share(s string) string {
	if n, err := strconv.Atoi(s); err == nil {
		return strconv.Itoa(n)
	}
	return quote(s)
}
