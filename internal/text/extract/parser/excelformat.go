package parser

// This file changes the number formats under which excelize would misread a value.

import (
	"slices"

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
