package words

// Web pages. The first argument is the address.
var (
	PagePrivate = Phrase{
		"I don't open %s: it leads to a private network address. Paste the text instead.",
		"我不会打开 %s：它指向内网地址。请直接粘贴其中的文字。"}
	PageUnreachable = Phrase{"I couldn't read %s: %v.", "无法读取 %s：%v。"}
	PageRefused     = Phrase{
		"I couldn't read %s: the site answered with status %d. I can read only pages that need no sign-in.",
		"无法读取 %s：网站返回了状态码 %d。我只能读取无需登录的页面。"}
	PageEmpty = Phrase{
		"I found no text at %s. The page may need JavaScript; paste the text instead.",
		"%s 中没有找到文字。页面可能依赖 JavaScript，请直接粘贴其中的文字。"}
)

// LinkNotForHere is the same for a channel that does not exist, so that it gives nothing away.
var LinkNotForHere = Phrase{
	"I can't use that thread here: either I am not in its channel, or someone who would see my answer could not read it. Ask me there, or in a direct message.",
	"我不能在这里使用那个消息列：我不在它所在的频道，或者能看到我回答的人中有人无权阅读它。请在那个频道或私信里问我。"}
