package scripts_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"image/png"
	"io/fs"
	"os/exec"
	"strings"
	"testing"

	"github.com/weft/weft/internal/sim/modelsim"
	"github.com/weft/weft/internal/sim/slacksim"
	"github.com/weft/weft/internal/testkit/need"
)

const toolsPython = "/opt/weft-tools/bin/python3"

func TestALargeTableIsTotalledAndCharted(t *testing.T) {
	t.Parallel()
	need.Program(t, toolsPython)
	table := []byte("region,amount\n")
	for i := range 50_000 {
		table = fmt.Appendf(table, "%s,%d\n", []string{"north", "华东"}[i%2], i)
	}
	inBothPlaces(t, func(t *testing.T, w world) {
		word := w.teach(
			modelsim.NewCall("load_skill", `{"skill_name":"table-analysis"}`),
			call("python3 skills/table-analysis/scripts/table.py sales.csv --by region --value amount --chart c.png", "c.png"))
		th := w.Ben.Say("@weft "+word, slacksim.File{Name: "sales.csv", Data: table})
		w.has(w.told(word), "Used 50000 of 50000 rows", "1,249,975,000", "624,975,000", "625,000,000", "!Warning")
		posted := uploads(th)
		if len(posted) != 1 {
			t.Fatalf("%d files were posted", len(posted))
		}
		if _, err := png.Decode(bytes.NewReader(posted[0].Data)); err != nil {
			t.Error(err)
		}
		if w.Model.Count(modelsim.Rule{When: sawPictures}) != 1 {
			t.Error("the model was not shown its chart")
		}
	})
}

func TestTheTableSkillReadsUntidyTablesOrSaysWhatIsInDoubt(t *testing.T) {
	t.Parallel()
	need.Program(t, toolsPython)
	w := start(t, options(t, nil))
	for table, want := range map[string][]string{
		"\uFEFFREGION;Amount\r\nNA;$1,200.50\r\n;\r\nNA;(0.25)\r\nNA;１０-\r\n": {"Used 3 of 3", "is 1,190.25.", "!CHECK"},
		"region,amount\na,1\nA,2\nb,1.200\nTotal,4.2\nc,n/a\n":                {"row Total equals", "['a', 'A']", "LEFT OUT"},
		"region;amount\na;1.200\nb;7\n":                                       {"1.200 could have"},
		"region;amount\na;0,125\nb;1,250\n":                                   {"Used 1 of 2", "LEFT OUT", "see --decimal"},
		"Sales of 2026\nregion,amount\na,1\n":                                 {"Exit status 1", "--skip"},
	} {
		got := w.run(w.thread(file("t.csv", table)), "python3 skills/table-analysis/scripts/table.py t.csv --by region --value amount")
		w.has(got, append(want, "!Traceback")...)
	}
	seasons := file("t.csv", "at,amount\n2026-03-01T00:30:00+01:00,1\n2026-04-01T00:30:00+02:00,2\n")
	got := w.run(w.thread(seasons), "python3 skills/table-analysis/scripts/table.py t.csv --by at --value amount --period month")
	w.has(got, "Used 2 of 2", "2026-03", "2026-04", "!2026-02", "!Traceback")
}

const makeOfficeFiles = `set -e
python3 - <<'EOF'
import openpyxl, pypdf
from reportlab.pdfgen.canvas import Canvas

book = openpyxl.Workbook()
book.active.append([40, 2, "=A1+B1"])
book.save("../book.xlsx")

form = Canvas("form.pdf")
form.acroForm.textfield(name="who", x=72, y=700)
form.showPage()
form.save()
second = Canvas("second.pdf")
second.drawString(72, 700, "Second page")
second.save()

merged = pypdf.PdfWriter(clone_from="form.pdf")
merged.update_page_form_field_values(merged.pages[0], {"who": "Ada Lovelace"})
merged.append("second.pdf")
merged.write("merged.pdf")
EOF
soffice --headless --convert-to xlsx ../book.xlsx
node - <<'EOF'
const deck = new (require("pptxgenjs"))();
deck.addSlide().addText("Quarterly deck", {x: 1, y: 1});
deck.writeFile({fileName: "deck.pptx"});
const {Document, Packer, Paragraph} = require("docx");
const memo = new Document({sections: [{children: [new Paragraph("A short memo")]}]});
Packer.toBuffer(memo).then(data => require("fs").writeFileSync("memo.docx", data));
EOF`

func TestOfficeFilesAreMade(t *testing.T) {
	t.Parallel()
	need.Program(t, toolsPython)
	need.Program(t, "soffice")
	pdftotext := need.Program(t, "pdftotext")
	w := start(t, options(t, nil))
	th := w.thread()
	w.has(w.run(th, makeOfficeFiles, "book.xlsx", "deck.pptx", "memo.docx", "merged.pdf"), "Exit status 0")
	posted := uploads(th)
	if len(posted) != 4 {
		t.Fatalf("%d files were posted", len(posted))
	}
	w.has(part(t, posted[0], "xl/worksheets/sheet1.xml"), "<v>42</v>")
	w.has(part(t, posted[1], "ppt/slides/slide1.xml"), "Quarterly deck")
	w.has(part(t, posted[2], "word/document.xml"), "A short memo")

	cmd := exec.Command(pdftotext, "-", "-")
	cmd.Stdin = bytes.NewReader(posted[3].Data)
	text, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	first, second, _ := strings.Cut(string(text), "\f")
	w.has(first, "Ada Lovelace")
	w.has(second, "Second page")
}

// part returns one of the parts of an Office file.
func part(t *testing.T, f slacksim.File, name string) string {
	t.Helper()
	archive, err := zip.NewReader(bytes.NewReader(f.Data), int64(len(f.Data)))
	if err != nil {
		t.Fatal(f.Name, err)
	}
	data, err := fs.ReadFile(archive, name)
	if err != nil {
		t.Fatal(f.Name, err)
	}
	return string(data)
}
