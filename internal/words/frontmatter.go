package words

// Problems with the front matter of a Markdown file.
var (
	FrontMatterUnclosed = Phrase{
		"the front matter has no closing `---` line",
		"front matter 缺少结束的 `---` 行"}
	FrontMatterField = Phrase{
		"cannot read `%s` in the front matter: %v",
		"无法读取 front matter 中的 `%s`：%v"}
)
