package parser

import (
	"strings"
	"testing"

	"github.com/weft/weft/internal/testkit/samples"
	"github.com/weft/weft/internal/text/extract"
)

var paragraph = samples.Paragraph

func run(settings, text string) string {
	return "<r><rPr>" + settings + "</rPr><t>" + text + "</t></r>"
}

func styled(settings, text string) string {
	return "<p><pPr>" + settings + "</pPr>" + run("", text) + "</p>"
}

func item(level, text string) string {
	return styled(`<numPr><ilvl val="`+level+`"/><numId val="1"/></numPr>`, text)
}

func drawing(content string) string { return "<p><r><drawing>" + content + "</drawing></r></p>" }

func related(kind, content string) samples.Part {
	return samples.Part{ID: kind, Kind: kind, Content: samples.Root(kind, content)}
}

func TestWord(t *testing.T) {
	for name, c := range map[string]struct {
		body  string
		parts []samples.Part
		want  string
	}{
		"title and headings": {
			body:  styled(`<pStyle val="Title"/>`, "Plan") + styled(`<pStyle val="berschrift2"/>`, "Ziel"),
			parts: []samples.Part{related("styles", `<style styleId="berschrift2"><name val="heading 2"/></style>`)},
			want:  "# Plan\n\n## Ziel",
		},
		"a title of two lines, and a later one": {
			body: paragraph("Acme") + styled(`<pStyle val="Title"/>`, "Offer") + styled(`<pStyle val="Title"/>`, "A") +
				paragraph("Fee 5") + styled(`<pStyle val="Title"/>`, "Offer B") + styled(`<pStyle val="Subtitle"/>`, "Fast") +
				paragraph("Fee 9"),
			want: "# Offer A\n\nAcme\n\nFee 5\n\n# Offer B\n\nFast\n\nFee 9",
		},
		"hidden text": {body: "<p>" + run("", "1") + run("<vanish/>", "9") + run("", "000") + "</p>", want: "1(hidden: 9)000"},
		"emphasis, tracked changes and links": {
			body: "<p>" + run("<b/>", "Ship") + run("<b/>", " it ") + "<del>" + run("", "never") + "</del><ins>" +
				run("", "on 2*3 ") + `</ins><hyperlink r:id="l">` + run("", "hosts") + "</hyperlink></p>",
			parts: []samples.Part{{ID: "l", Kind: "hyperlink", Content: "https://example.com/a b"}},
			want:  `**Ship it** on 2\*3 [hosts](https://example.com/a%20b)`,
		},
		"scripts": {
			body: "<p>" + run("", "10") + run(`<vertAlign val="superscript"/>`, "6") +
				run("", " V") + run(`<vertAlign val="subscript"/>`, "max") + "</p>",
			want: "10⁶ V<sub>max</sub>",
		},
		"symbol fonts and boxes": {
			body: "<p>" + run("", "5 ") + `<r><sym font="Symbol" char="F06D"/><t>s </t><sym font="Wingdings" char="F0FE"/>` +
				`<fldChar fldCharType="begin"><ffData><checkBox><default val="0"/></checkBox></ffData></fldChar></r></p>`,
			want: "5 µs ☑☐",
		},
		"an unknown symbol": {
			body: `<p><r><sym font="House Icons" char="F041"/></r></p>`,
			want: "[Left out of this file: characters that their font does not identify (1).]\n\n\uFFFD",
		},
		"an equation": {
			body: "<p><oMath><f><num>" + run("", "1") + "</num><den><sSup><e>" + run("", "x") + "</e><sup>" +
				run("", "2") + "</sup></sSup></den></f></oMath></p>",
			want: `$\frac{1}{x^{2}}$`,
		},
		"a large initial": {
			body: styled(`<framePr dropCap="drop"/>`, "D") + paragraph("rain"),
			want: "Drain",
		},
		"a list that starts at 5": {
			body: item("0", "drain") + item("1", "slowly") + item("0", "切换"),
			parts: []samples.Part{related("numbering", `<num numId="1"><abstractNumId val="7"/></num>
				<abstractNum abstractNumId="7"><lvl ilvl="0"><start val="5"/><numFmt val="decimal"/></lvl></abstractNum>`)},
			want: "5. drain\n   - slowly\n6. 切换",
		},
		"a table": {
			body: `<tbl><tr><tc><tcPr><gridSpan val="2"/></tcPr>` + paragraph("wide") + "</tc></tr><tr><tc/><tc>" +
				paragraph("a|b") + paragraph("c") + "</tc></tr></tbl>",
			want: "| wide |  |\n| --- | --- |\n|  | a\\|b<br>c |",
		},
		"notes and margins": {
			body: `<p><commentRangeStart id="1"/>` + run("", "May") + `<commentRangeEnd id="1"/>` +
				`<r><endnoteReference id="2"/><footnoteReference id="2"/></r></p>`,
			parts: []samples.Part{
				related("endnotes", `<endnote id="2">`+paragraph("At the end.")+"</endnote>"),
				related("footnotes", `<footnote id="2">`+paragraph("At the foot.")+"</footnote>"),
				related("comments", `<comment id="1" author="Ben">`+paragraph("June?")+"</comment>"),
				related("header", paragraph("Draft")),
				related("footer", paragraph("Internal")),
			},
			want: "May[^1][^2]\n\n[^1]: At the end.\n\n[^2]: At the foot.\n\n\n" +
				"Header: Draft\n\nFooter: Internal\n\nComment by Ben on “May”: June?",
		},
		"a diagram and a text box": {
			body: drawing(`<relIds r:dm="diagramData"/>`) + drawing("<txbxContent>"+paragraph("Boxed")+"</txbxContent>"),
			parts: []samples.Part{related("diagramData", `<pt modelId="1">`+paragraph("Lead")+`</pt><pt modelId="2">`+
				paragraph("Team")+`</pt><cxn srcId="1" destId="2"/>`)},
			want: "[diagram]\n- Lead\n  - Team\n\nBoxed",
		},
		"pictures": {
			body: drawing(`<docPr descr="Latency"/><blip r:embed="png"/>`) + drawing(`<blip r:embed="emf"/>`),
			parts: []samples.Part{
				{ID: "png", Kind: "image", Content: string(samples.PNG())},
				{ID: "emf", Kind: "image", Content: "\x01\x00\x00\x00"},
			},
			want: "[Left out of this file: pictures that are only linked, too large or in a format I can't view (1).]\n\n" +
				"\\[picture 1: Latency\\]\n\n\\[a picture, left out\\]",
		},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := parseOffice(samples.Word(c.body, c.parts...), 0)
			expect(t, got, err, c.want)
		})
	}
}

func TestPicturesComeAFewAtATime(t *testing.T) {
	var body strings.Builder
	var parts []samples.Part
	for _, id := range strings.Split("abcdefg", "") {
		body.WriteString(drawing(`<blip r:embed="` + id + `"/>`))
		parts = append(parts, samples.Part{ID: id, Kind: "image", Content: string(samples.PNG())})
	}
	file := samples.Word(body.String(), parts...)
	first, err := parseOffice(file, 0)
	if err != nil || len(first.Pictures) != 7 || len(first.Shown()) != extract.PicturesAtOnce {
		t.Errorf("%d pictures, of which %d are shown, and %v", len(first.Pictures), len(first.Shown()), err)
	}
	rest, err := extract.ReadPictures(t.Context(), "a.docx", file, 6)
	if err != nil || len(rest) != 2 || rest[0].Number != 6 || rest[0].Type != "image/png" {
		t.Errorf("got %v, %v", rest, err)
	}
}
