package deploy_test

import (
	"flag"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"
)

var update = flag.Bool("update", false, "rewrite the create-app link in docs/setup.md")

func TestCreateAppLinkCarriesTheManifest(t *testing.T) {
	const page, start = "../docs/setup.md", "https://api.slack.com/apps?new_app=1&manifest_json="
	want := start + strings.ReplaceAll(url.QueryEscape(string(must(yaml.YAMLToJSON([]byte(read("../manifest.yaml")))))), "+", "%20")
	link := regexp.MustCompile(regexp.QuoteMeta(start) + `\S*`)
	if *update {
		put(t, page, link.ReplaceAllLiteralString(read(page), want))
	}
	if link.FindString(read(page)) != want {
		t.Error("the link in docs/setup.md is not manifest.yaml: run go test ./deploy -update")
	}
}
