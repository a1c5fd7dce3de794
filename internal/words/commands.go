package words

// Commands in general, and those that belong to no feature.
var (
	HelpIntro = Phrase{
		"Mention me or send me a DM to ask anything. These commands also work after a mention, as in `@weft skill list`:",
		"@ 我或给我发私信即可提问。以下命令也可以写在 @ 之后，例如 `@weft skill list`："}
	HelpInThread  = Phrase{"In a thread:", "在消息列中："}
	HelpAdmins    = Phrase{" (admins)", "（管理员）"}
	NoSuchCommand = Phrase{"I have no command `%s`.", "没有 `%s` 这个命令。"}
	CommandUsage  = Phrase{"Usage: `%s`\n%s", "用法：`%s`\n%s"}
	AdminsOnly    = Phrase{"Only admins may use `%s`.", "只有管理员可以使用 `%s`。"}
	OnlyInThread  = Phrase{
		"Slack runs no slash commands in threads. Write `@weft %s` in the thread instead.",
		"Slack 不支持在消息列中使用斜杠命令。请在消息列中输入 `@weft %s`。"}

	HelpHelp   = Phrase{"Show this list.", "显示此列表。"}
	HelpStop   = Phrase{"Stop what I am working on here.", "停止我在这里正在做的事。"}
	HelpMute   = Phrase{"Answer only when mentioned.", "只在被 @ 时回答。"}
	HelpUnmute = Phrase{"Answer your follow-ups without a mention again.", "恢复无需 @ 即可追问。"}
	HelpForget = Phrase{"Erase all that I hold about this thread.", "清除我保存的关于此消息列的全部内容。"}
	HelpAudit  = Phrase{"List who installed, approved or scheduled what.", "列出谁安装、批准或安排了什么。"}

	Muted     = Phrase{"I'll stay quiet here unless someone mentions me.", "除非有人 @ 我，否则我不会在这里发言。"}
	Unmuted   = Phrase{"I'm listening again: follow up without mentioning me.", "我又在听了：追问时无需 @ 我。"}
	Forgotten = Phrase{
		"I have erased what I held about this thread. Its messages are still in Slack, and I will read them again if someone mentions me here.",
		"我已清除保存的关于此消息列的内容。消息仍在 Slack 中；如果有人再在这里 @ 我，我会重新阅读。"}
	AuditEmpty = Phrase{"The audit log has no such entries.", "审计日志中没有相关记录。"}
	AuditList  = Phrase{"The newest %d of the audit log:\n%s", "审计日志中最新的 %d 条：\n%s"}

	PrivateConversation = Phrase{"a private conversation (%s)", "某个私密对话（%s）"}
)
