package words

// Token usage and its caps.
var (
	HelpUsage = Phrase{"Show how many tokens you and this channel have used.", "查看你和这个频道用了多少 token。"}

	CapReached = Phrase{
		"You have used your %s tokens for today, so I can answer again at %s. Commands still work. An admin can raise `DAILY_TOKENS_PER_PERSON`.",
		"你今天的 %s 个 token 已用完，%s 之后我才能继续回答。命令仍可使用。管理员可以调高 `DAILY_TOKENS_PER_PERSON`。"}
	WorkspaceCapReached = Phrase{
		"This workspace has used its %s tokens for today, so I can answer again at %s. Commands still work. An admin can raise `DAILY_TOKENS`.",
		"工作区今天的 %s 个 token 已用完，%s 之后我才能继续回答。命令仍可使用。管理员可以调高 `DAILY_TOKENS`。"}

	UsageTitle     = Phrase{"**Tokens used** (a new day starts at %s)", "**Token 用量**（每天 %s 重新计算）"}
	UsageHeading   = Phrase{"Your tokens", "你的 token 用量"}
	UsageYou       = Phrase{"You: %s", "你：%s"}
	UsageChannel   = Phrase{"This channel: %s", "这个频道：%s"}
	UsageWorkspace = Phrase{"The workspace: %s", "整个工作区：%s"}
	UsageDays      = Phrase{"%[1]s today, %[2]s in the last %[3]d days", "今天 %[1]s，最近 %[3]d 天 %[2]s"}
	UsageTop       = Phrase{"Most today:\n%s", "今天用量最多：\n%s"}
)
