package words

// Alert triage.
var (
	HelpWatchAlerts   = Phrase{"Investigate each alert that a bot posts in this channel.", "自动排查某个机器人在这个频道发出的每条告警。"}
	HelpUnwatchAlerts = Phrase{"Stop investigating this channel's alerts.", "不再自动排查这个频道的告警。"}

	AlertsWatched = Phrase{
		"I'll investigate each new alert from %s in its thread, changing nothing: up to %d an hour, without repeats. `/weft unwatch alerts` ends this.",
		"我会在消息列中排查 %s 发出的每条新告警，只读不改：每小时最多 %d 条，重复的会跳过。用 `/weft unwatch alerts` 可停止。"}
	AlertsBotUnseen = Phrase{
		"I see no recent message from %s here, so check that this is the name on its alerts.",
		"我在这里没有看到 %s 最近的消息，请确认告警上显示的就是这个名字。"}
	AlertsUnwatched   = Phrase{"I no longer investigate this channel's alerts.", "我不再自动排查这个频道的告警。"}
	AlertsNeedChannel = Phrase{"Invite me to the channel that gets the alerts, and ask there.", "请把我邀请到接收告警的频道，并在那里告诉我。"}
	AlertsNotABot     = Phrase{"%s is not a bot that I can watch.", "%s 不是我可以关注的机器人。"}
	AlertsNoBot       = Phrase{
		"No bot has posted here lately. Name the one to watch: `/weft watch alerts from <bot>`.",
		"最近没有机器人在这里发过消息。请指定要关注的机器人：`/weft watch alerts from <机器人>`。"}
	AlertsWhichBot = Phrase{
		"Several bots post here: %s. Name the one to watch: `/weft watch alerts from <bot>`.",
		"这里有多个机器人：%s。请指定要关注的机器人：`/weft watch alerts from <机器人>`。"}
	AlertsCapped = Phrase{
		"I have investigated %d alerts here within an hour, so I am skipping new ones for now. Mention me under any that you want looked at.",
		"一小时内我已在这里排查了 %d 条告警，暂时会跳过新的告警。如需排查某一条，请在它下面 @ 我。"}
)
