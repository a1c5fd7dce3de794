package alerts

import "github.com/weft/weft/internal/i18n"

// Alert triage.
var (
	msgHelpWatchAlerts = i18n.Phrase{
		En: "Investigate each alert that a bot posts in this channel.",
		Zh: "自动排查某个机器人在这个频道发出的每条告警。",
	}
	msgHelpUnwatchAlerts = i18n.Phrase{
		En: "Stop investigating this channel's alerts.",
		Zh: "不再自动排查这个频道的告警。",
	}
	msgAlertsWatched = i18n.Phrase{
		En: "I'll investigate each new alert from %s in its thread, changing nothing: up to %d an hour, and every critical one. " +
			"`/weft unwatch alerts` ends this.",
		Zh: "我会在消息列中排查 %s 发出的每条新告警，只读不改：每小时最多 %d 条，严重告警不会跳过。用 `/weft unwatch alerts` 可停止。",
	}
	msgAlertsBotUnseen = i18n.Phrase{
		En: "I see no recent message from %s here, so check that this is the name on its alerts.",
		Zh: "我在这里没有看到 %s 最近的消息，请确认告警上显示的就是这个名字。",
	}
	msgAlertsUnwatched = i18n.Phrase{
		En: "I no longer investigate this channel's alerts.",
		Zh: "我不再自动排查这个频道的告警。",
	}
	msgAlertsNeedChannel = i18n.Phrase{
		En: "Invite me to the channel that gets the alerts, and ask there.",
		Zh: "请把我邀请到接收告警的频道，并在那里告诉我。",
	}
	msgAlertsNotABot = i18n.Phrase{En: "%s is not a bot that I can watch.", Zh: "%s 不是我可以关注的机器人。"}
	msgAlertsNoBot   = i18n.Phrase{
		En: "No bot has posted here lately. Name the one to watch: `/weft watch alerts from <bot>`.",
		Zh: "最近没有机器人在这里发过消息。请指定要关注的机器人：`/weft watch alerts from <机器人>`。",
	}
	msgAlertsWhichBot = i18n.Phrase{
		En: "Several bots post here: %s. Name the one to watch: `/weft watch alerts from <bot>`.",
		Zh: "这里有多个机器人：%s。请指定要关注的机器人：`/weft watch alerts from <机器人>`。",
	}
	msgAlertReturned = i18n.Phrase{
		En: "This alert has fired again. Here is [what I found last time](%s).",
		Zh: "这条告警再次出现。这是[上次的排查结果](%s)。",
	}
	msgAlertEscalated = i18n.Phrase{
		En: "Things have got worse since [I last looked at this alert](%s).",
		Zh: "自[上次排查这条告警](%s)以来，情况变得更严重了。",
	}
	msgAlertRepeated = i18n.Phrase{
		En: "This alert is a repeat. See [what I found last time](%s), or mention me to look again.",
		Zh: "这是重复的告警。请看[上次的排查结果](%s)，或 @ 我重新排查。",
	}
	msgAlertInStorm = i18n.Phrase{
		En: "This looks like part of the same incident as [an earlier alert](%s), whose thread has the findings. " +
			"Mention me to look at this one by itself.",
		Zh: "这条告警看起来与[之前的一条告警](%s)属于同一次故障，排查结果在那条告警下面。如需单独排查这一条，请 @ 我。",
	}
	msgAlertsCriticalCapped = i18n.Phrase{
		En: "This alert is critical, but I have used the model for too many this hour. Mention me to go further.",
		Zh: "这是一条严重告警，但这一小时内我调用模型排查的告警已达上限。如需深入排查，请 @ 我。",
	}
	msgAlertsCapped = i18n.Phrase{
		En: "I have investigated %d alerts here within an hour, so I am skipping new ones unless they are critical. " +
			"Mention me under any that you want looked at.",
		Zh: "一小时内我已在这里排查了 %d 条告警，暂时会跳过新的非严重告警。如需排查某一条，请在它下面 @ 我。",
	}
)
