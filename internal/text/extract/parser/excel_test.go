package parser

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"
)

// saved returns the workbook's bytes, once the steps that filled it have succeeded.
func saved(t testing.TB, f *excelize.File, steps ...error) []byte {
	t.Helper()
	b, err := f.WriteToBuffer()
	if err := errors.Join(append(steps, err)...); err != nil {
		t.Fatal(err)
	}
	return b.Bytes()
}

func ledger(t testing.TB, rows int) []byte {
	f := excelize.NewFile()
	var steps []error
	for i := range rows {
		day := time.Date(2026, 1, 1+i%365, 0, 0, 0, 0, time.UTC)
		row := []any{i, fmt.Sprint("customer ", i%900), day, float64(i) * 1.07, "EUR", i % 7, "paid", i%2 == 0}
		steps = append(steps, f.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row))
	}
	return saved(t, f, steps...)
}

func TestExcel(t *testing.T) {
	const sheet = "Sheet1"
	f := excelize.NewFile()
	shownAs := func(cell, format string) error {
		style, err := f.NewStyle(&excelize.Style{CustomNumFmt: &format})
		return errors.Join(err, f.SetCellStyle(sheet, cell, cell, style))
	}
	_, err := f.NewSheet("旧")
	struck, styleErr := f.NewStyle(&excelize.Style{Font: &excelize.Font{Strike: true}})
	data := saved(t, f, err, styleErr,
		f.SetSheetRow(sheet, "A1", &[]any{"Share", "Cost", "Due", "Code"}),
		f.SetSheetRow(sheet, "A2", &[]any{0.125, 1234.5, 46023, 7}),
		shownAs("A2", "0.0%"), shownAs("B2", `"£"#,##0.00`), shownAs("C2", "d mmm yyyy"), shownAs("D2", "000"),
		f.SetCellValue(sheet, "C9", 0.1+0.2),
		f.SetCellStyle(sheet, "B9", "C9", struck),
		f.SetCellFormula(sheet, "A9", "SUM(A2:A8)"),
		f.SetCellRichText(sheet, "D9", []excelize.RichTextRun{
			{Text: "10"}, {Text: "6", Font: &excelize.Font{VertAlign: "superscript"}},
		}),
		f.AddComment(sheet, excelize.Comment{Cell: "B2", Text: "Net"}),
		f.SetCellValue("旧", "B1", "a|b"),
		f.MergeCell("旧", "B1", "C1"),
		f.SetSheetVisible("旧", false),
	)
	got, err := parseOffice(data, 0)
	expect(t, got, err, `[Left out of this file: results of formulas that were saved uncalculated (1).]

## Sheet: Sheet1

|  | A | B | C | D |
| --- | --- | --- | --- | --- |
| 1 | Share | Cost | Due | Code |
| 2 | 12.5% | £1,234.50 | 1 Jan 2026 | 007 |
| 9 | =SUM(A2:A8) |  | ~~0.3~~ | 10⁶ |

Comment on B2: Net

## Sheet: 旧 (hidden)

|  | B |
| --- | --- |
| 1 | a\|b |

Merged cells: B1:C1`)
}

// displayed returns what a model gets of a workbook's only value.
func displayed(t *testing.T, value float64, format excelize.Style) string {
	t.Helper()
	f := excelize.NewFile()
	style, err := f.NewStyle(&excelize.Style{NumFmt: 1, CustomNumFmt: format.CustomNumFmt})
	if format.NumFmt != 0 { // NewStyle ignores the numbers that depend on a country
		f.Styles.CellXfs.Xf[style].NumFmtID = &format.NumFmt
	}
	data := saved(t, f, err, f.SetCellValue("Sheet1", "A1", value), f.SetCellStyle("Sheet1", "A1", "A1", style))
	got, err := parseOffice(data, 0)
	if err != nil {
		t.Fatal(err)
	}
	_, cell, _ := strings.Cut(got.Text, "| 1 |")
	return strings.Trim(cell, " |")
}

func TestEastAsianDatesAndTimes(t *testing.T) {
	for format, want := range map[int]string{
		31: "2026-03-04",
		58: "2026-03-04",
		32: "9:00:00",
		56: "2026-03-04 09:00",
	} {
		if got := displayed(t, 46085.375, excelize.Style{NumFmt: format}); got != want {
			t.Errorf("format %d: got %q, want %q", format, got, want)
		}
	}
}

func TestAFormatOfSeveralSectionsKeepsTheValue(t *testing.T) {
	for _, c := range []struct {
		value        float64
		format, want string
	}{
		{-1234.5, `"$"#,##0.00;[Red]"$"#,##0.00`, "-$1,234.50"},
		{-0.05, `[Green]0.0%_);[Red]0.0%`, "-5.0%"},
		{-1234.5, `#,##0.00_);[Red](#,##0.00)`, "(1,234.50)"},
		{1234, `[>=1000000]0.0,,"M";[>=1000]0.0,"K";0`, "1234"},
		{2134, `[<=99999]00000;00000\-0000`, "02134"},
		{0, `"Yes";"Yes";"No"`, "0"},
		{2.5, `General" kg"`, "2.5 kg"},
		{3, `General" kg"`, "3 kg"},
		{46085, `d mmm yyyy;;`, "4 Mar 2026"},
	} {
		if got := displayed(t, c.value, excelize.Style{CustomNumFmt: &c.format}); got != c.want {
			t.Errorf("%v as %s: got %q, want %q", c.value, c.format, got, c.want)
		}
	}
}
