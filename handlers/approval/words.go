package approval

import "github.com/weft/weft/internal/i18n"

// A card that waits.
var (
	msgApprove     = i18n.Phrase{En: "Approve", Zh: "批准"}
	msgDeny        = i18n.Phrase{En: "Deny", Zh: "拒绝"}
	msgTryAgain    = i18n.Phrase{En: "Try again", Zh: "再试一次"}
	msgCardSummary = i18n.Phrase{En: "A request is waiting for approval.", Zh: "有一个请求等待批准。"}
	msgAsksYou     = i18n.Phrase{En: "%s asks for your approval:", Zh: "%s 请求你的批准："}
	msgAsksToRun   = i18n.Phrase{En: "%s asks to run `%s`%s:", Zh: "%s 请求执行 `%s`%s："}
	msgOpenThread  = i18n.Phrase{En: "[Open the thread](%s)", Zh: "[打开消息列](%s)"}
	msgAnAdmin     = i18n.Phrase{En: "an admin", Zh: "管理员"}
	msgWhoApproves = i18n.Phrase{
		En: "Nothing happens until %s approves, within 24 hours.",
		Zh: "在 %s 于 24 小时内批准之前，不会执行任何操作。",
	}
	msgDisclosed = i18n.Phrase{
		En: " Those who can approve it will see this card in a DM, even if they are not in this conversation.",
		Zh: "有权批准的人即使不在此对话中，也会通过私信看到这张卡片。",
	}
)

// What a card says afterwards. The argument is who decided.
var (
	msgDenied    = i18n.Phrase{En: ":no_entry_sign: Denied by %s.", Zh: ":no_entry_sign: 已被 %s 拒绝。"}
	msgWithdrawn = i18n.Phrase{En: ":no_entry_sign: Withdrawn by %s.", Zh: ":no_entry_sign: 已由 %s 撤回。"}
	msgUnderWay  = i18n.Phrase{
		En: ":hourglass_flowing_sand: Approved by %s, and under way.",
		Zh: ":hourglass_flowing_sand: 已由 %s 批准，正在执行。",
	}
	msgDone = i18n.Phrase{
		En: ":white_check_mark: Approved by %s, and done.",
		Zh: ":white_check_mark: 已由 %s 批准，并已完成。",
	}
	msgFailed  = i18n.Phrase{En: ":x: Approved by %s, but it failed.", Zh: ":x: 已由 %s 批准，但执行失败。"}
	msgUnknown = i18n.Phrase{
		En: ":grey_question: Approved by %s; outcome unknown.",
		Zh: ":grey_question: 已由 %s 批准；结果未知。",
	}
	msgExpired  = i18n.Phrase{En: ":hourglass: Expired with no decision.", Zh: ":hourglass: 无人处理，已过期。"}
	msgReplaced = i18n.Phrase{En: "Replaced by a newer request below.", Zh: "已被下方更新的请求取代。"}
)

// What the asker is told.
var (
	msgWasDenied = i18n.Phrase{
		En: "%s denied the request, so nothing was done.",
		Zh: "%s 拒绝了这个请求，因此没有执行任何操作。",
	}
	msgWasWithdrawn = i18n.Phrase{
		En: "%s withdrew the request, so nothing was done.",
		Zh: "%s 撤回了这个请求，因此没有执行任何操作。",
	}
	msgHasExpired = i18n.Phrase{
		En: "Nobody approved the request within 24 hours, so nothing was done. Ask again if it is still wanted.",
		Zh: "这个请求在 24 小时内无人批准，因此没有执行任何操作。如仍需要，请重新提出。",
	}
	msgAskerRefused = i18n.Phrase{
		En: "This cannot run: whoever asked may no longer use weft there.",
		Zh: "无法执行：请求人已不能在该处使用 weft。",
	}
	msgRestored = i18n.Phrase{
		En: ":warning: My data was restored from a backup, so I cannot tell whether this request has run. " +
			"Check whether it took effect, and approve it again only if it did not.",
		Zh: ":warning: 我的数据是从备份恢复的，因此无法确定这个请求是否已执行。请先确认它是否已生效，未生效再重新批准。",
	}
	msgCutShort = i18n.Phrase{
		En: ":grey_question: The call was cut short. Check whether it took effect before you ask for it again.",
		Zh: ":grey_question: 调用被中断。再次请求之前，请先确认它是否已生效。",
	}
	msgInterrupted = i18n.Phrase{
		En: ":grey_question: I was interrupted while this ran, so its outcome is unknown. " +
			"I won't repeat it by myself: check whether it took effect, and ask again if it did not.",
		Zh: ":grey_question: 执行过程中我被中断，因此结果未知。我不会自行重试：请确认是否已生效，如未生效请重新提出。",
	}
	msgTooLong = i18n.Phrase{
		En: "The request is too long to show for approval: %d characters, and the limit is %d.",
		Zh: "请求过长，无法展示以供批准：共 %d 个字符，上限为 %d。",
	}
	msgToolChanged = i18n.Phrase{
		En: "Not run: the tool has been changed or removed since this was shown, or its account is no longer connected. Ask again.",
		Zh: "未执行：该工具在展示之后已被修改或移除，或其账号已断开连接。请重新提出。",
	}
)

// Why a click does not count.
var (
	msgDecidedAlready = i18n.Phrase{En: "This has been decided already. %s", Zh: "此请求已有决定。%s"}
	msgExpiredAlready = i18n.Phrase{
		En: "This request has expired. Ask again if it is still wanted.",
		Zh: "此请求已过期。如仍需要，请重新提出。",
	}
	msgNotYours = i18n.Phrase{
		En: "You are not one of the people who may decide this.",
		Zh: "你不在可以对此做决定的人员之列。",
	}
)

// The Home tab, in mrkdwn.
var (
	msgHomeWaiting     = i18n.Phrase{En: "Waiting for approval (%d)", Zh: "等待批准（%d）"}
	msgHomeAskedBy     = i18n.Phrase{En: "Asked by <@%s> in %s", Zh: "由 <@%s> 在 %s 发起"}
	msgHomeOpenRequest = i18n.Phrase{En: "<%s|Open the request>", Zh: "<%s|查看请求>"}
)
