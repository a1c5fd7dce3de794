package words

// Files that people share. The first argument is the file's name.
var (
	FileTooLarge = Phrase{
		"%s is larger than %d MB, which is the most I read. Share the part that matters.",
		"%s 超过了 %d MB 的读取上限。请只分享相关的部分。"}
	FileUnsupported = Phrase{
		"I can't read %s: it is not UTF-8 text, Word (.docx), PDF or a common image. Save it as one of those and share it again.",
		"无法读取 %s：它不是 UTF-8 文本、Word（.docx）、PDF 或常见的图片格式。请另存为其中一种格式后重新分享。"}
	FileDamaged = Phrase{
		"I can't read %s: it is damaged, or not really a %s file.",
		"无法读取 %s：文件已损坏，或者并不是 %s 文件。"}
	FileLocked = Phrase{
		"I can't read %s: it is protected by a password. Share a copy without one.",
		"无法读取 %s：文件有密码保护。请分享一份不带密码的副本。"}
	FileTooComplex = Phrase{
		"I can't read %s: unpacking it takes more memory or time than I allow. Share a part of it, or its text.",
		"无法读取 %s：解析所需的内存或时间超过了上限。请只分享其中一部分，或分享其文本。"}
	FileHasNoText = Phrase{
		"I found no text in %s. If it is a scan, share its pages as images.",
		"%s 中没有找到文字。如果是扫描件，请以图片形式分享各页。"}
	FileSignIn = Phrase{
		"Slack would not give me %s and asked me to sign in. An admin must give the app the `files:read` scope and reinstall it.",
		"Slack 没有提供 %s，而是要求登录。需要管理员为应用添加 `files:read` 权限并重新安装。"}
	FileGone      = Phrase{"I can't read %s: it has been deleted from Slack.", "无法读取 %s：它已从 Slack 中删除。"}
	FileElsewhere = Phrase{
		"I can't read %s: it is kept outside Slack. Download it and share the copy.",
		"无法读取 %s：它保存在 Slack 之外。请下载后分享副本。"}
	FileNotFetched = Phrase{"I couldn't download %s (%v). Share it again.", "下载 %s 失败（%v）。请重新分享。"}
)
