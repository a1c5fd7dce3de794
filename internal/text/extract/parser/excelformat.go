package parser

// This file changes the number formats under which excelize would misread a value.

import (
	"regexp"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
)

// mendDateFormats shows both date and time under the built-in formats that are
// a time in China and a date in Japan. A file does not say where it was made.
func mendDateFormats(f *excelize.File) {
	const dateAndTime = 22
	if f.Styles.CellXfs == nil {
		return
	}
	for _, style := range f.Styles.CellXfs.Xf {
		if id := style.NumFmtID; id != nil && slices.Contains([]int{34, 35, 55, 56}, *id) {
			*id = dateAndTime
		}
	}
}

func mendCustomFormats(f *excelize.File) {
	if f.Styles.NumFmts == nil {
		return
	}
	for _, format := range f.Styles.NumFmts.NumFmt {
		format.FormatCode = faithfulFormat(format.FormatCode)
	}
}

var (
	formatCondition = regexp.MustCompile(`\[[<>=]`)
	// formatLooks matches colours and padding, which text does not show.
	formatLooks = regexp.MustCompile(`\[\w+ ?\d*\]|_.`)
	formatWord  = regexp.MustCompile(`^"[^"]*"$`)
)

// faithfulFormat takes a format whose sections are for positive numbers, negative ones and zero.
func faithfulFormat(code string) string {
	sections := strings.Split(formatLooks.ReplaceAllString(code, ""), ";")
	switch {
	case strings.HasPrefix(code, "[<=999"): // a postal code or a telephone number, whose first section loses no digit
	// excelize ignores conditions, and shows zero by the first section: 12 would be "0.0M", and "No" would be "Yes".
	case formatCondition.MatchString(code), len(sections) > 2 && formatWord.MatchString(sections[0]):
		return "General"
	// Only its colour marks a negative number. Without a section of its own, it gets a minus sign.
	case len(sections) > 1 && sections[0] == sections[1]:
		positive, _, _ := strings.Cut(code, ";")
		return positive
	case strings.Contains(code, `General"`): // excelize would drop the unit
		return strings.ReplaceAll(code, `General"`, `0.##########"`)
	}
	return code
}
