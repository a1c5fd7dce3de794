package words

// The brain's tasks. The arguments of a state are the expert and the task.
var (
	TaskWorking = Phrase{"⏳ %s is working: %s", "⏳ %s 正在处理：%s"}
	TaskDone    = Phrase{"✓ %s is done: %s", "✓ %s 已完成：%s"}
	TaskFailed  = Phrase{"✗ %s failed: %s", "✗ %s 失败：%s"}
	TaskWaiting = Phrase{"✋ %s needs an approval: %s", "✋ %s 等待审批：%s"}

	ExpertFailed   = Phrase{":warning: The **%s** expert did not finish a task. %s", ":warning: **%s** 专家有一项任务未能完成。%s"}
	ExpertTimedOut = Phrase{"It ran out of time after %s.", "已超时（%s）。"}
	ExpertFileLost = Phrase{"I could not post the file %s.", "文件 %s 未能发送。"}

	Evidence     = Phrase{"Evidence", "查看依据"}
	EvidenceHeld = Phrase{"(not run here: it needed an approval)", "（此处未执行：需要审批）"}
	EvidenceGone = Phrase{
		"I no longer have the evidence for this answer. It is kept for 30 days.",
		"这条回答的依据已不存在（依据保留 30 天）。"}
)

// Which experts there are.
var (
	ExpertsHelp    = Phrase{"List the experts, and how to enable those that are off.", "列出各位专家，以及如何启用未开启的专家。"}
	ExpertsHeading = Phrase{"Experts", "专家"}
	ExpertsMore    = Phrase{"Just ask, and I choose the expert. `/weft experts` also lists those that are off or limited.", "直接提问即可，我会选择合适的专家。`/weft experts` 还会列出未启用或受限的专家。"}
	ExpertsNone    = Phrase{"No expert is enabled.", "没有已启用的专家。"}
	ExpertOpen     = Phrase{"**%s**: %s\nTools: %s", "**%s**：%s\n工具：%s"}
	ExpertClosed   = Phrase{"**%s** is not available: %s", "**%s** 不可用：%s"}
	ExpertLeftOut  = Phrase{":warning: `%s` is left out: %s", ":warning: 已忽略 `%s`：%s"}
	ExpertReasons  = Phrase{"%s; %s", "%s；%s"}
	ExpertNotHere  = Phrase{"its file limits it to other channels.", "其配置文件限定了只能在其他频道使用。"}
	ExpertNotYou   = Phrase{"its file limits it to other people.", "其配置文件限定了只有其他人可以使用。"}
)

// The repairs, as they are put to an admin.
var (
	RepairReload = Phrase{
		"Reload weft's experts, knowledge, commands.yaml and mcp.json",
		"重新加载 weft 的专家、知识库、commands.yaml 和 mcp.json"}
	RepairReconnect = Phrase{
		"Reconnect weft to Slack and its backends, and restart its MCP servers",
		"让 weft 重新连接 Slack 和各后端，并重启其 MCP 服务"}
	RepairRetry = Phrase{
		"Run this thread's last failed request again",
		"重新执行本会话中最近一次失败的请求"}
)
