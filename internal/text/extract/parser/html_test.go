package parser

import (
	"strings"
	"testing"

	"github.com/weft/weft/internal/text/extract"
)

func TestHTML(t *testing.T) {
	for name, c := range map[string]struct{ page, want string }{
		"what a reader sees": {
			`<title>Runbook</title><style>p{}</style><nav>Home</nav><h2> Roll <em>back</em></h2><p hidden>Unseen</p>
			<p>Set max_size &lt; 5 &amp; <a href="../drain">drain</a>.<ol start=5><li>one</ol><pre>a
  <b>b</b></pre>`,
			"# Runbook\n\n## Roll *back*\n\nSet max_size < 5 & [drain](https://example.com/drain).\n\n5. one\n\n```\na\n  b\n```",
		},
		"scripts, deletions and pictures": {
			`10<sup>6</sup> <del>7</del> <img alt="Latency" src="data:image/png;base64,AAAA"><img alt="" src="dot.gif">`,
			"10⁶ ~~7~~ (a picture: Latency)",
		},
		"ticks and icons": {
			`<input type=checkbox checked disabled> Backup <input type=checkbox disabled> Migrate <input type=checkbox id=menu>
			<table><tr><th>Free<th>Pro<tr><td><svg><title>No</title></svg><td><svg aria-label="Yes"></svg><svg></svg></table>`,
			"☒ Backup ☐ Migrate\n\n| Free | Pro |\n|---|---|\n| (a picture: No) | (a picture: Yes) |",
		},
		"equations": {
			`<math alttext="\frac12"><mfrac><mn>1</mn><mn>2</mn></mfrac></math> of <math><msup><mn>10</mn><mn>6</mn></msup></math>`,
			`(an equation: \frac12) of (an equation: left out)`,
		},
		"buttons, and a summary": {
			`<button>10</button><button>20</button><details><summary>Limit 5</summary>0 is none</details>`,
			"10\n\n20\n\nLimit 5\n\n0 is none",
		},
		"a tab that is not in front": {
			`<div role=tabpanel>apt install</div><div role=tabpanel hidden>brew install</div>`,
			"apt install\n\nbrew install",
		},
		"a table": {
			"<table><tr><td>a<td>b<td>c<tr><td>41<td><td>56</table>",
			"| a | b | c |\n|---|---|---|\n| 41 |  | 56 |",
		},
		"merged cells": {
			"<table><tr><th colspan=2>a<th colspan=2>b<th>c<tr><td colspan=2>1<td rowspan=2>2<td>3<td>4<tr><td>5<td>6<td>7<td>8</table>",
			"| a |  | b |  | c |\n|---|---|---|---|---|\n| 1 |  | 2 | 3 | 4 |\n| 5 | 6 |  | 7 | 8 |",
		},
		"merged cells beside a list": {
			"<table><tr><td rowspan=2>EU<td>1<td><ul><li>2</ul><tr><td>3<td>4<tr><td colspan=2>All<td>6</table>",
			"| EU | 1 | - 2 |\n\n|  | 3 | 4 |\n\n| All |  | 6 |",
		},
		"a bar in a cell": {
			"<table><tr><th>Type<th>Default<tr><td><code>int | null</code><td>30</table>",
			"| Type | Default |\n|---|---|\n| `int \\| null` | 30 |",
		},
		"a table with a list in it": {
			"<table><tr><td>41<td>15<td><ul><li>56</ul></table>",
			"| 41 | 15 | - 56 |",
		},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := parseHTML([]byte(c.page), "https://example.com/ops/page")
			expect(t, got, err, c.want)
		})
	}
}

func TestAPageThatExpandsWithoutEndIsRefused(t *testing.T) {
	const page = `<table><tr><td colspan=2000000000 rowspan=2000000000>x</table>`
	_, err := extract.ReadHTML(t.Context(), "https://example.com", []byte(page))
	if err == nil || !strings.Contains(err.Error(), "more memory or time") {
		t.Errorf("got %v", err)
	}
}
