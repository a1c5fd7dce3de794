package parser

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/JohannesKaufmann/dom"
	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/strikethrough"
	tables "github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"golang.org/x/net/html"

	"github.com/weft/weft/internal/text"
	"github.com/weft/weft/internal/text/extract"
)

// parseHTML returns what a reader of the page at address would see, without its menus, as Markdown.
func parseHTML(page []byte, address string) (c extract.Content, _ error) {
	root, err := html.Parse(bytes.NewReader(page))
	if err != nil {
		return c, extract.ErrTooComplex // any text is HTML, unless it is nested too deeply
	}
	for _, n := range dom.FindAllNodes(root, named("input", "svg", "math")) {
		if sign := signOf(n); sign != "" {
			dom.ReplaceNode(n, &html.Node{Type: html.TextNode, Data: sign})
		}
	}
	for _, n := range dom.FindAllNodes(root, isUnseen) {
		dom.RemoveNode(n)
	}
	for _, group := range dom.FindAllNodes(root, named("thead", "tbody", "tfoot")) {
		unmergeCells(group)
	}
	if title := dom.FindFirstNode(root, named("title")); title != nil {
		c.Title = text.OneLine(dom.CollectText(title))
		dom.RemoveNode(title)
	}
	markdown, err := newConverter().ConvertNode(root, converter.WithDomain(address))
	c.Text = strings.TrimSpace(string(markdown))
	if c.Text == "" {
		return extract.Content{}, err // a title alone is an application that needs JavaScript
	}
	return c, err
}

func named(names ...string) func(*html.Node) bool {
	return func(n *html.Node) bool { return slices.Contains(names, dom.NodeName(n)) }
}

func isUnseen(n *html.Node) bool {
	value, isHidden := dom.GetAttribute(n, "hidden")
	isChrome := named("nav", "select", "svg", "template")(n)
	isClickAway := value == "until-found" || dom.GetAttributeOr(n, "role", "") == "tabpanel"
	return isChrome || isHidden && !isClickAway
}

// signOf returns what an icon, a checklist's box or an equation says, which may be all that a cell holds.
func signOf(n *html.Node) string {
	switch dom.NodeName(n) {
	case "math": // its parts would run together, as ½ would into 12
		tex := dom.GetAttributeOr(n, "alttext", "")
		if source := dom.FindFirstNode(n, named("annotation")); source != nil {
			tex = cmp.Or(tex, dom.CollectText(source))
		}
		return "(an equation: " + cmp.Or(text.OneLine(tex), "left out") + ")"
	case "input":
		_, isFixed := dom.GetAttribute(n, "disabled") // a box that can be clicked often just opens a menu
		_, isTicked := dom.GetAttribute(n, "checked")
		if isFixed && dom.GetAttributeOr(n, "type", "") == "checkbox" {
			return checkbox(isTicked)
		}
		return ""
	}
	label := dom.GetAttributeOr(n, "aria-label", "")
	if title := dom.FindFirstNode(n, named("title")); title != nil {
		label = cmp.Or(label, dom.CollectText(title))
	}
	if label == "" {
		return ""
	}
	return "(a picture: " + text.OneLine(label) + ")"
}

// brackets undoes an escape that the library makes in every mode.
var brackets = strings.NewReplacer("&lt;", "<", "&gt;", ">")

func newConverter() *converter.Converter {
	c := converter.NewConverter(
		// A model searches the text, so names such as max_size must stay as they are.
		converter.WithEscapeMode(converter.EscapeModeDisabled),
		converter.WithPlugins(
			base.NewBasePlugin(),
			commonmark.NewCommonmarkPlugin(
				commonmark.WithListEndComment(false),
				commonmark.WithLinkEmptyContentBehavior(commonmark.LinkBehaviorSkip),
			),
			strikethrough.NewStrikethroughPlugin(),
			tables.NewTablePlugin(
				tables.WithHeaderPromotion(true),
				tables.WithNewlineBehavior(tables.NewlineBehaviorPreserve),
				tables.WithCellPaddingBehavior(tables.CellPaddingBehaviorMinimal),
			),
		))
	c.Register.RendererFor("img", converter.TagTypeInline, renderImage, converter.PriorityEarly)
	c.Register.RendererFor("sup", converter.TagTypeInline, renderScript, converter.PriorityEarly)
	c.Register.RendererFor("sub", converter.TagTypeInline, renderScript, converter.PriorityEarly)
	c.Register.RendererFor("tr", converter.TagTypeBlock, renderLooseRow, converter.PriorityEarly)
	c.Register.RendererFor("td", converter.TagTypeBlock, renderCell, converter.PriorityEarly)
	c.Register.RendererFor("th", converter.TagTypeBlock, renderCell, converter.PriorityEarly)
	c.Register.RendererFor("summary", converter.TagTypeBlock, renderParagraph, converter.PriorityEarly)
	c.Register.RendererFor("button", converter.TagTypeBlock, renderParagraph, converter.PriorityEarly)
	c.Register.TextTransformer(func(_ converter.Context, s string) string {
		return brackets.Replace(s)
	}, converter.PriorityLate)
	return c
}

// renderImage names a picture. Its address may be the whole image, and the model could not open it.
func renderImage(_ converter.Context, w converter.Writer, n *html.Node) converter.RenderStatus {
	description, isDescribed := dom.GetAttribute(n, "alt")
	switch description = text.OneLine(description); {
	case description != "":
		_, _ = w.WriteString("(a picture: " + description + ")")
	case !isDescribed: // an empty description marks a decoration
		_, _ = w.WriteString("(a picture)")
	}
	return converter.RenderSuccess
}

func renderParagraph(ctx converter.Context, w converter.Writer, n *html.Node) converter.RenderStatus {
	_, _ = w.WriteString("\n\n" + rendered(ctx, n) + "\n\n")
	return converter.RenderSuccess
}

func renderScript(ctx converter.Context, w converter.Writer, n *html.Node) converter.RenderStatus {
	_, _ = w.WriteString(script(n.Data).apply(rendered(ctx, n)))
	return converter.RenderSuccess
}

// renderLooseRow parts the cells of a table that Markdown cannot hold, which would otherwise run together.
func renderLooseRow(ctx converter.Context, w converter.Writer, row *html.Node) converter.RenderStatus {
	var cells []string
	for _, cell := range dom.AllChildElements(row) {
		cells = append(cells, cellText(ctx, cell))
	}
	_, _ = w.WriteString("\n| " + strings.Join(cells, " | ") + " |\n")
	return converter.RenderSuccess
}

func renderCell(ctx converter.Context, w converter.Writer, cell *html.Node) converter.RenderStatus {
	_, _ = w.WriteString(cellText(ctx, cell))
	return converter.RenderSuccess
}

// cellText escapes the bars that would start another column, except those of a table within the cell.
func cellText(ctx converter.Context, cell *html.Node) string {
	content := strings.TrimSpace(rendered(ctx, cell))
	if dom.ContainsNode(cell, named("table")) {
		return content
	}
	return strings.ReplaceAll(content, "|", `\|`)
}

// unmergeCells adds an empty cell wherever a merged one reaches, so that the others stay in their columns.
func unmergeCells(group *html.Node) {
	coveredUntil := map[int]int{} // by column, the first row that no merged cell reaches
	for y, row := range dom.AllChildElements(group) {
		x := 0
		for _, cell := range slices.DeleteFunc(dom.AllChildElements(row), named("script", "style")) {
			for ; coveredUntil[x] > y; x++ {
				row.InsertBefore(&html.Node{Type: html.ElementNode, Data: "td"}, cell)
			}
			for i := range spanOf(cell, "colspan") {
				coveredUntil[x+i] = y + spanOf(cell, "rowspan")
			}
			cell.Attr = nil // or the library would make room again
			x++
		}
	}
}

func spanOf(cell *html.Node, name string) int {
	return max(number(dom.GetAttributeOr(cell, name, "")), 1)
}

func rendered(ctx converter.Context, parent *html.Node) string {
	var b bytes.Buffer
	ctx.RenderChildNodes(ctx, &b, parent)
	return b.String()
}
