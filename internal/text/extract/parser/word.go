package parser

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/weft/weft/internal/text"
	"github.com/weft/weft/internal/text/extract"
)

// A wordFile is what the parts of a Word document share.
type wordFile struct {
	main      *part
	styles    map[string]*node
	numbering *numbering

	cited     []note                      // footnotes and endnotes, in the order of their marks
	commented map[string]*strings.Builder // the text that each comment is on, by its id
	inComment map[string]*strings.Builder // the part of commented whose end has not come
	contents  []string                    // the lines of a table of contents
}

type note struct{ kind, id string } // the kind is "footnote" or "endnote"

// A story writes a flow of paragraphs as Markdown: the body, a cell, a note or a header.
type story struct {
	*wordFile
	part *part

	out     strings.Builder
	titleAt int // the length of out when the latest line of a title or subtitle came
	last    blockKind
	indents []int    // the width of each open list level's marker
	floats  []string // what is anchored in the current paragraph, and follows it
	fields  []*field // those that have begun and not ended
}

type blockKind int

const (
	prose blockKind = iota
	listItem
	code
)

func readWord(main *part, root *node) {
	w := &wordFile{
		main:      main,
		styles:    main.related("styles").xml().index("style", "styleId"),
		numbering: newNumbering(main.related("numbering").xml()),
		commented: map[string]*strings.Builder{},
		inComment: map[string]*strings.Builder{},
	}
	body := &story{wordFile: w, part: main}
	body.write(root.at("body"), true)
	margins := w.margins()
	main.Text = joinFilled(append([]string{body.markdown()}, w.notes()...), "\n\n")
	if main.Text != "" {
		main.Text += "\n"
	}
	main.Margins = joinFilled(margins, "\n\n")
}

// markdownOf returns the paragraphs and tables under n, which belongs to a part.
func (w *wordFile) markdownOf(p *part, n *node) string {
	s := &story{wordFile: w, part: p}
	s.write(n, false)
	return s.markdown()
}

// notes returns the footnotes and endnotes that are cited.
func (w *wordFile) notes() (blocks []string) {
	parts, notes := map[string]*part{}, map[string]map[string]*node{}
	for _, kind := range []string{"footnote", "endnote"} {
		parts[kind] = w.main.related(kind + "s")
		notes[kind] = parts[kind].xml().index(kind, "id")
	}
	for i := 0; i < len(w.cited); i++ { // a note may cite another
		n := w.cited[i]
		content := w.markdownOf(parts[n.kind], notes[n.kind][n.id])
		blocks = append(blocks, fmt.Sprintf("[^%d]: %s", i+1, strings.ReplaceAll(content, "\n", "\n    ")))
	}
	return blocks
}

func (w *wordFile) margins() (blocks []string) {
	if len(w.contents) > 0 {
		blocks = append(blocks, "Table of contents:\n"+strings.Join(w.contents, "\n"))
	}
	for _, kind := range []string{"Header", "Footer"} {
		for _, p := range w.main.allRelated(strings.ToLower(kind)) {
			content := w.markdownOf(p, p.xml())
			if block := kind + ": " + content; content != "" && !slices.Contains(blocks, block) {
				blocks = append(blocks, block)
			}
		}
	}
	comments := w.main.related("comments")
	for comment := range comments.xml().find("comment") {
		heading := "Comment"
		if author := comment.attr("author"); author != "" {
			heading += " by " + author
		}
		if on := w.commented[comment.attr("id")]; on != nil && on.Len() > 0 {
			heading += " on “" + text.Shorten(text.OneLine(on.String()), 200) + "”"
		}
		blocks = append(blocks, heading+": "+w.markdownOf(comments, comment))
	}
	return blocks
}

// write adds the blocks under n. Those of the body may start with the document's title.
func (s *story) write(n *node, isBody bool) {
	var initial []*node // a large first letter, which Word keeps in a paragraph of its own
	for c := range n.find("p", "tbl", "altChunk", "oMathPara") {
		switch c.name {
		case "tbl":
			s.block(prose, s.table(c))
		case "altChunk": // another file, which Word merges in when it opens this one
			s.part.LeaveOut(extract.Objects, 1)
		case "oMathPara":
			s.block(prose, s.inline(c, false))
		default:
			if frame := c.at("pPr", "framePr").attr("dropCap"); frame == "drop" || frame == "margin" {
				initial = slices.Collect(c.find("r"))
				continue
			}
			c.children, initial = append(initial, c.children...), nil
			if !isBody || !s.takeTitle(c) {
				s.paragraph(c)
			}
		}
		for _, float := range s.floats {
			s.block(prose, float)
		}
		s.floats = nil
	}
}

// takeTitle reports whether p is the title or subtitle that the document starts with, and records it if so.
func (s *story) takeTitle(p *node) bool {
	into := map[string]*string{"title": &s.main.Title, "subtitle": &s.main.Subtitle}[s.styleName(p)]
	if into == nil || strings.Contains("\n"+s.out.String(), "\n#") {
		return false
	}
	if *into != "" && s.out.Len() > s.titleAt { // not its next line, but the title of a later part
		return false
	}
	s.titleAt = s.out.Len()
	// A title is plain text, so what else its paragraph holds goes into the body.
	*into = joinFilled([]string{*into, text.OneLine(s.plain(p))}, " ")
	return true
}

// fence is longer than the ones that a block of code may itself show.
const fence = "````\n"

func (s *story) block(kind blockKind, text string) {
	if text == "" && kind != code {
		return
	}
	if kind != s.last || kind == prose {
		s.endCode()
		s.out.WriteString("\n")
		if kind == code {
			s.out.WriteString(fence)
		}
	}
	if kind != listItem {
		s.indents = nil
	}
	s.last = kind
	s.out.WriteString(text + "\n")
}

func (s *story) endCode() {
	if s.last == code {
		s.out.WriteString(fence)
	}
}

func (s *story) markdown() string {
	s.endCode()
	return strings.Trim(s.out.String(), "\n")
}

// styleName is in lower case. Style ids are translated, but the names of built-in styles are not.
func (w *wordFile) styleName(p *node) string {
	id := p.val("pPr", "pStyle")
	return strings.ToLower(cmp.Or(w.styles[id].val("name"), id))
}

var codeStyles = []string{"code", "code block", "source code", "html preformatted", "preformatted text"}

func (s *story) paragraph(p *node) {
	style := s.styleName(p)
	if slices.Contains(codeStyles, style) {
		s.block(code, s.plain(p))
		return
	}
	heading := s.headingLevel(p, style)
	content := s.inline(p, heading == 0)
	if content == "" && p.at("pPr", "rPr", "del") != nil {
		return
	}
	list := s.property(p, "numPr", "numId").attr("val")
	level := min(number(s.property(p, "numPr", "ilvl").attr("val")), listLevels-1)
	isItem, label := list != "" && list != "0", ""
	if isItem {
		label = s.numbering.next(list, level)
	}
	switch {
	case content == "" && label == "":
	case strings.HasPrefix(style, "toc "):
		s.contents = append(s.contents, content)
	case heading > 0:
		s.block(prose, joinFilled([]string{strings.Repeat("#", heading), label, strings.ReplaceAll(content, "\n", " ")}, " "))
	case isItem:
		s.item(level, label, content)
	case strings.Contains(style, "quot"):
		s.block(prose, "> "+breakLines(content, "> "))
	default:
		s.block(prose, breakLines(content, ""))
	}
}

// property returns a paragraph's own setting, or else its style's.
func (w *wordFile) property(p *node, path ...string) *node {
	return w.inherited(p, "pPr", "pStyle", path...)
}

// inherited looks for a setting in a group of n's, and then in that of the style that the group names.
func (w *wordFile) inherited(n *node, group, styleKey string, path ...string) *node {
	const maxAncestors = 20 // styles may be based on each other in a circle
	setting, style := n.at(group).at(path...), w.styles[n.val(group, styleKey)]
	for range maxAncestors {
		if setting != nil || style == nil {
			break
		}
		setting, style = style.at(group).at(path...), w.styles[style.val("basedOn")]
	}
	return setting
}

// headingLevel returns 0 for a paragraph that is no heading.
func (w *wordFile) headingLevel(p *node, style string) int {
	const deepest, bodyText = 6, "9"
	if level, ok := strings.CutPrefix(style, "heading"); ok {
		return min(number(level), deepest)
	}
	if style == "title" {
		return 1
	}
	if outline := w.property(p, "outlineLvl").attr("val"); outline != "" && outline != bodyText {
		return min(number(outline)+1, deepest)
	}
	return 0
}

// item adds an item to a list. Markdown has only labels such as "5.", so any other follows a bullet.
func (s *story) item(level int, label, content string) {
	marker := "- "
	if digits, ok := strings.CutSuffix(label, "."); ok && digits != "" && strings.Trim(digits, "0123456789") == "" {
		marker = label + " "
	} else if label != "" {
		content = strings.Replace(markdownSigns.Replace(label), ")", `\)`, 1) + " " + content
	}
	s.indents = s.indents[:min(level, len(s.indents))]
	indent := 0
	for _, width := range s.indents {
		indent += width
	}
	s.indents = append(s.indents, len(marker))
	s.block(listItem, strings.Repeat(" ", indent)+marker+breakLines(content, strings.Repeat(" ", indent+len(marker))))
}

// cellLines puts a cell's paragraphs on lines of their own, since a cell cannot hold blocks.
var cellLines = strings.NewReplacer("  \n", "\n", "\n\n", "\n", fence, "", "\n"+strings.TrimSpace(fence), "")

func (s *story) table(t *node) string {
	const maxColumns = 63 // Word's own limit
	var rows [][]string
	for tr := range t.find("tr") {
		if tr.at("trPr", "del") != nil {
			continue
		}
		row := make([]string, min(number(tr.val("trPr", "gridBefore")), maxColumns))
		for tc := range tr.find("tc") {
			row = append(row, cellLines.Replace(s.markdownOf(s.part, tc)))
			for range min(number(tc.val("tcPr", "gridSpan")), maxColumns) - 1 {
				row = append(row, "")
			}
		}
		rows = append(rows, row)
	}
	return table(rows)
}
