package words

// Problems with the front matter of a Markdown file.
var (
	FrontMatterUnclosed = Phrase{
		"the front matter has no closing `---` line",
		"front matter 缺少结束的 `---` 行"}
	FrontMatterTooManyFields = Phrase{
		"the front matter is over the limit of %d fields",
		"front matter 超过了 %d 个字段的上限"}
	FrontMatterField = Phrase{
		"cannot read `%s` in the front matter: %v",
		"无法读取 front matter 中的 `%s`：%v"}
)
