package parser

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A format is how a part of a paragraph is shown.
type format struct {
	mark    string // the Markdown on either side of it
	script  script
	address string // that it links to
	// isMarkup is set for what is no text of the author's and is not escaped:
	// equations, and the marks of notes.
	isMarkup bool
}

// A span is a part of a paragraph in one format.
type span struct {
	format
	text []byte
}

// spans are a paragraph. Word cuts text into runs at will, so neighbours in the same format are joined.
type spans []span

func (all *spans) add(f format, text string) {
	last := len(*all) - 1
	switch {
	case text == "":
	case last >= 0 && (*all)[last].format == f:
		(*all)[last].text = append((*all)[last].text, text...)
	default:
		*all = append(*all, span{f, []byte(text)})
	}
}

// A field is text that Word computes from an instruction, such as HYPERLINK "https://example.com".
type field struct{ instruction string }

func (f *field) address() string {
	command, rest, _ := strings.Cut(strings.TrimSpace(f.instruction), " ")
	if rest = strings.TrimSpace(rest); command != "HYPERLINK" || strings.HasPrefix(rest, `\`) {
		return ""
	}
	address, _, _ := strings.Cut(strings.TrimPrefix(rest, `"`), `"`)
	return address
}

// inline returns a paragraph's text as Markdown.
func (s *story) inline(p *node, emphasis bool) string {
	var all spans
	s.readRuns(p, "", emphasis, &all)
	var out, label strings.Builder
	for i, sp := range all {
		label.WriteString(sp.markdown())
		if i+1 == len(all) || all[i+1].address != sp.address {
			out.WriteString(link(label.String(), sp.address))
			label.Reset()
		}
	}
	return strings.TrimSpace(out.String())
}

// plain returns a paragraph's text with no Markdown, for a title or for code.
func (s *story) plain(p *node) string {
	var all spans
	s.readRuns(p, "", false, &all)
	var out strings.Builder
	for _, sp := range all {
		out.WriteString(sp.script.apply(string(sp.text)))
	}
	return out.String()
}

func (s *story) readRuns(parent *node, address string, emphasis bool, into *spans) {
	for n := range parent.find("r", "hyperlink", "fldSimple", "oMath", "commentRangeStart", "commentRangeEnd") {
		switch n.name {
		case "r":
			s.readRun(n, address, emphasis, into)
		case "hyperlink":
			target := s.part.address(n.attr("r:id"))
			if anchor := n.attr("anchor"); anchor != "" && target != "" {
				target += "#" + anchor
			}
			s.readRuns(n, target, emphasis, into)
		case "fldSimple":
			s.readRuns(n, cmp.Or((&field{n.attr("instr")}).address(), address), emphasis, into)
		case "oMath":
			if last := len(*into) - 1; last >= 0 && (*into)[last].isMarkup {
				into.add(format{}, " ")
			}
			into.add(format{isMarkup: true}, equation(n))
		case "commentRangeStart":
			on := new(strings.Builder)
			s.commented[n.attr("id")], s.inComment[n.attr("id")] = on, on
		case "commentRangeEnd":
			delete(s.inComment, n.attr("id"))
		}
	}
}

func (s *story) readRun(run *node, address string, emphasis bool, into *spans) {
	setting := func(name string) *node { return s.inherited(run, "rPr", "rStyle", name) }
	font := setting("rFonts").attr("ascii")
	f := format{mark: markOf(setting, emphasis), script: scriptNamed(setting("vertAlign").attr("val")), address: address}
	for _, open := range s.fields {
		f.address = cmp.Or(open.address(), f.address)
	}
	say := func(text string) {
		into.add(f, text)
		for _, on := range s.inComment {
			on.WriteString(text)
		}
	}
	for n := range run.find(
		"t", "tab", "ptab", "br", "cr", "noBreakHyphen", "sym", "symEx", "ruby",
		"footnoteReference", "endnoteReference", "fldChar", "instrText", "drawing", "pict", "object",
	) {
		switch n.name {
		case "t":
			words := s.part.inFont(font, n.text)
			if setting("vanish").on() && strings.TrimSpace(words) != "" {
				words = "(hidden: " + words + ")"
			}
			say(words)
		case "tab", "ptab":
			say("\t")
		case "br", "cr":
			say("\n")
		case "noBreakHyphen":
			say("-")
		case "sym", "symEx":
			code, _ := strconv.ParseInt(n.attr("char"), 16, 32) // 0 reads as an unknown sign
			say(s.part.inFont(n.attr("font"), string(rune(cmp.Or(code, 0xF000)))))
		case "ruby":
			say(n.at("rubyBase").texts("t") + "(" + n.at("rt").texts("t") + ")")
		case "footnoteReference", "endnoteReference":
			into.add(format{isMarkup: true}, s.cite(note{strings.TrimSuffix(n.name, "Reference"), n.attr("id")}))
		case "fldChar":
			say(s.fieldMark(n))
		case "instrText":
			if len(s.fields) > 0 {
				s.fields[len(s.fields)-1].instruction += n.text
			}
		default:
			into.add(format{address: f.address}, s.anchor(n))
		}
	}
}

func (w *wordFile) cite(n note) string {
	i := slices.Index(w.cited, n)
	if i < 0 {
		i, w.cited = len(w.cited), append(w.cited, n)
	}
	return fmt.Sprintf("[^%d]", i+1)
}

// fieldMark begins or ends a field. It returns the state of a box or a drop-down list, which has no text.
func (s *story) fieldMark(n *node) string {
	switch n.attr("fldCharType") {
	case "begin":
		s.fields = append(s.fields, &field{})
	case "end":
		s.fields = s.fields[:max(len(s.fields)-1, 0)]
	}
	if box := n.at("ffData", "checkBox"); box != nil {
		return checkbox(cmp.Or(box.at("checked"), box.at("default")).on())
	}
	list := n.at("ffData", "ddList")
	entries := slices.Collect(list.find("listEntry"))
	if chosen := number(cmp.Or(list.val("result"), list.val("default"))); chosen < len(entries) {
		return entries[chosen].attr("val")
	}
	return ""
}

// anchor returns the marks of a drawing's pictures. Its diagrams and text boxes follow the paragraph.
func (s *story) anchor(drawing *node) string {
	var marks []string
	for _, block := range s.part.drawing(drawing) {
		if strings.Contains(block, "\n") {
			s.floats = append(s.floats, block)
		} else {
			marks = append(marks, block)
		}
	}
	for box := range drawing.find("txbxContent") {
		s.floats = append(s.floats, s.markdownOf(s.part, box))
	}
	return strings.Join(marks, " ")
}

func scriptNamed(name string) script {
	switch name {
	case "superscript":
		return superscript
	case "subscript":
		return subscript
	}
	return baseline
}

func markOf(setting func(name string) *node, emphasis bool) (mark string) {
	if setting("strike").on() || setting("dstrike").on() {
		return "~~"
	}
	if slices.Contains([]string{"Consolas", "Courier New", "Menlo"}, setting("rFonts").attr("ascii")) {
		return "`"
	}
	if emphasis && setting("b").on() {
		mark += "**"
	}
	if emphasis && setting("i").on() {
		mark += "*"
	}
	return mark
}

var markdownSigns = strings.NewReplacer(
	`\`, `\\`, "*", `\*`, "`", "\\`", "[", `\[`, "]", `\]`, "<", `\<`, "~", `\~`, " _", ` \_`,
)

func (s span) markdown() string {
	text, mark := string(s.text), s.mark
	if mark == "`" && (strings.Contains(text, mark) || s.script != baseline) {
		mark = ""
	}
	if mark != "`" && !s.isMarkup {
		text = markdownSigns.Replace(text)
	}
	return surround(s.script.apply(text), mark)
}

// surround puts a mark on either side of text. Marks must touch the words, so spaces stay outside them.
func surround(text, mark string) string {
	core := strings.TrimSpace(text)
	if core == "" || mark == "" {
		return text
	}
	return strings.Replace(text, core, mark+core+mark, 1)
}

// breakLines keeps a paragraph's line breaks, and keeps a line that merely
// starts like a heading or a quotation from becoming one.
func breakLines(text, indent string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		line = strings.TrimSpace(line)
		if strings.IndexAny(line, "#>=") == 0 || strings.HasPrefix(line, "--") {
			line = `\` + line
		}
		lines[i] = line
	}
	return strings.Join(lines, "  \n"+indent)
}
