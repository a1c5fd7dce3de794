package parser

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/weft/weft/internal/text/extract"
)

// A workbook is an Excel file that is being read.
type workbook struct {
	values *excelize.File
	// marked holds the shared strings that have superscripts or the like, by their index.
	marked map[string]string
	// struckStyles holds the indexes of the styles that strike a cell out.
	struckStyles map[string]bool
	// recalculates is set by programs that save 0 in place of each formula's result.
	recalculates bool
}

// A sheet is a part of a workbook, and what excelize's rows do not show of it.
type sheet struct {
	*part
	book     *workbook
	replaced map[string]string // what to show in a cell, by its name
	links    map[string]string
	struck   []string
	remarks  map[string][]string // such as the merged cells, by their heading
}

// readWorkbook writes each sheet as a table under a heading.
func readWorkbook(main *part, root *node, data []byte) error {
	values, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{
		// Excel shows this format as each reader's country writes dates.
		ShortDatePattern: "yyyy-mm-dd",
		// Without a culture, the date formats of Chinese, Japanese and Korean Excel give a count of days.
		CultureInfo: excelize.CultureNameEnUS,
		// With equal limits nothing is unpacked to disk, where a killed child would leave it.
		UnzipSizeLimit:    maxPartBytes,
		UnzipXMLSizeLimit: maxPartBytes,
	})
	if err != nil && strings.Contains(err.Error(), "unzip size exceeds") { // excelize has no type for it
		return extract.ErrTooComplex
	}
	if err != nil {
		return err
	}
	mendDateFormats(values)
	mendCustomFormats(values)
	book := &workbook{
		values:       values,
		marked:       map[string]string{},
		struckStyles: struckStyles(main.related("styles").xml()),
		recalculates: root.at("calcPr").flag("fullCalcOnLoad"),
	}
	index := 0
	main.related("sharedStrings").scan(func(item *node) {
		if s, isMarked := main.richText(item); isMarked {
			book.marked[strconv.Itoa(index)] = s
		}
		index++
	}, "si")

	var blocks []string
	for entry := range root.find("sheet") {
		heading := "## Sheet: " + entry.attr("name")
		if state := entry.attr("state"); state != "" && state != "visible" {
			heading += " (hidden)"
		}
		s := &sheet{
			part:     main.target(entry.attr("r:id")),
			book:     book,
			replaced: map[string]string{},
			links:    map[string]string{},
			remarks:  map[string][]string{},
		}
		if s.part == nil {
			return fmt.Errorf("no part for %s", heading)
		}
		content, err := s.read(entry.attr("name"))
		if err != nil {
			return err
		}
		blocks = append(append(blocks, heading), content...)
	}
	main.Text = joinFilled(blocks, "\n\n")
	return nil
}

func struckStyles(styles *node) map[string]bool {
	fonts := slices.Collect(styles.at("fonts").find("font"))
	struck := map[string]bool{}
	for i, style := range slices.Collect(styles.at("cellXfs").find("xf")) {
		if font := number(style.attr("fontId")); font < len(fonts) && fonts[font].on("strike") {
			struck[strconv.Itoa(i)] = true
		}
	}
	return struck
}

// richText returns a string of several formats, and whether any of them changes its meaning.
func (p *part) richText(item *node) (s string, isMarked bool) {
	var b strings.Builder
	for run := range item.find("r") {
		plain := run.texts("t")
		shown := scriptNamed(run.val("rPr", "vertAlign")).apply(p.inFont(run.val("rPr", "rFont"), plain))
		if run.on("rPr", "strike") {
			shown = surround(shown, "~~")
		}
		b.WriteString(shown)
		isMarked = isMarked || shown != plain
	}
	return b.String(), isMarked
}

func (s *sheet) read(name string) ([]string, error) {
	s.survey()
	grid, err := s.grid(name)
	blocks := []string{grid}
	for _, heading := range slices.Sorted(maps.Keys(s.remarks)) {
		blocks = append(blocks, heading+": "+strings.Join(s.remarks[heading], ", "))
	}
	// A threaded comment is also saved as one of these.
	for comment := range s.related("comments").xml().find("comment") {
		blocks = append(blocks, "Comment on "+comment.attr("ref")+": "+comment.texts("t"))
	}
	if shapes := s.related("drawing"); shapes != nil {
		blocks = append(blocks, shapes.drawing(shapes.xml())...)
	}
	return blocks, err
}

// survey reads what excelize's rows leave out. Asking excelize would load the whole sheet into memory.
func (s *sheet) survey() {
	remark := func(heading, item string) { s.remarks[heading] = append(s.remarks[heading], item) }
	s.scan(func(n *node) {
		switch n.name {
		case "row":
			if n.flag("hidden") {
				remark("Hidden rows", n.attr("r"))
			}
			for cell := range n.find("c") {
				s.surveyCell(cell)
			}
		case "col":
			if n.flag("hidden") {
				first, last := columnName(number(n.attr("min"))), columnName(number(n.attr("max")))
				remark("Hidden columns", first+":"+last)
			}
		case "mergeCell":
			remark("Merged cells", n.attr("ref"))
		case "hyperlink":
			cell, _, _ := strings.Cut(n.attr("ref"), ":")
			s.links[cell] = s.address(n.attr("r:id"))
		case "oleObjects":
			s.LeaveOut(extract.Objects, len(n.children))
		}
	}, "row", "col", "mergeCell", "hyperlink", "oleObjects")
}

func (s *sheet) surveyCell(cell *node) {
	name, kind, value, formula := cell.attr("r"), cell.attr("t"), cell.texts("v"), cell.at("f")
	if s.book.struckStyles[cell.attr("s")] {
		s.struck = append(s.struck, name)
	}
	hasNoResult := cell.at("v") == nil || value == "" && kind != "str" || value == "0" && s.book.recalculates
	switch {
	case formula != nil && hasNoResult:
		s.replaced[name] = "=" + cmp.Or(formula.text, "…") // a formula that was filled down has its text once
		s.LeaveOut(extract.Formulas, 1)
	case cell.attr("vm") != "" && kind == "e":
		s.replaced[name] = "[a picture, left out]"
		s.LeaveOut(extract.Drawings, 1)
	case kind == "s" && s.book.marked[value] != "":
		s.replaced[name] = s.book.marked[value]
	case kind == "inlineStr":
		if shown, isMarked := s.richText(cell); isMarked {
			s.replaced[name] = shown
		}
	}
}

// grid returns the cells as Excel displays them, under their column's letter
// and after their row's number. Rows and columns that are wholly empty are skipped.
func (s *sheet) grid(name string) (string, error) {
	rows, err := s.book.values.GetRows(name)
	if err != nil {
		return "", err
	}
	cell := func(name string) *string {
		column, row, err := excelize.CellNameToCoordinates(name)
		if err != nil {
			return new(string)
		}
		rows = append(rows, make([][]string, max(row-len(rows), 0))...)
		rows[row-1] = append(rows[row-1], make([]string, max(column-len(rows[row-1]), 0))...)
		return &rows[row-1][column-1]
	}
	for name, shown := range s.replaced {
		*cell(name) = shown
	}
	for _, name := range s.struck {
		*cell(name) = surround(*cell(name), "~~")
	}
	for name, address := range s.links {
		*cell(name) = link(*cell(name), address)
	}

	used := map[int]bool{}
	for _, row := range rows {
		for column, value := range row {
			if value != "" {
				used[column] = true
			}
		}
	}
	columns := slices.Sorted(maps.Keys(used))
	if len(columns) == 0 {
		return "", nil
	}
	head := []string{""}
	for _, column := range columns {
		head = append(head, columnName(column+1))
	}
	shown := [][]string{head}
	for i, row := range rows {
		if !slices.ContainsFunc(row, func(value string) bool { return value != "" }) {
			continue
		}
		cells := []string{strconv.Itoa(i + 1)}
		for _, column := range columns {
			if column < len(row) {
				cells = append(cells, row[column])
			}
		}
		shown = append(shown, cells)
	}
	return table(shown), nil
}

func columnName(number int) string {
	name, _ := excelize.ColumnNumberToName(number) // "" for a number out of range
	return name
}

// excelDate returns the day that a number stands for, and any other text as it is.
func excelDate(serial string) string {
	days, err := strconv.ParseFloat(serial, 64)
	if err != nil {
		return serial
	}
	date, err := excelize.ExcelDateToTime(days, false)
	if err != nil {
		return serial
	}
	return strings.TrimSuffix(date.Format(time.DateTime), " 00:00:00")
}
