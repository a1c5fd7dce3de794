package words

// Asking for a person's yes.
var (
	Approve = Phrase{"Approve", "批准"}
	Deny    = Phrase{"Deny", "拒绝"}

	ConfirmSummary = Phrase{"A request is waiting for approval.", "有一个请求等待批准。"}
	ConfirmNotice  = Phrase{"%s asks for your approval:", "%s 请求你的批准："}
	ConfirmCall    = Phrase{"%s asks to run `%s`%s:", "%s 请求执行 `%s`%s："}
	ConfirmThread  = Phrase{"[Open the thread](%s)", "[打开消息列](%s)"}
	ConfirmAdmins  = Phrase{"an admin", "管理员"}
	ConfirmWho     = Phrase{"Nothing happens until %s approves, within 24 hours.", "在 %s 于 24 小时内批准之前，不会执行任何操作。"}

	ConfirmDenied   = Phrase{":no_entry_sign: Denied by %s.", ":no_entry_sign: 已被 %s 拒绝。"}
	ConfirmApproved = Phrase{":hourglass_flowing_sand: Approved by %s, and under way.", ":hourglass_flowing_sand: 已由 %s 批准，正在执行。"}
	ConfirmDone     = Phrase{":white_check_mark: Approved by %s, and done.", ":white_check_mark: 已由 %s 批准，并已完成。"}
	ConfirmFailed   = Phrase{":x: Approved by %s, but it failed.", ":x: 已由 %s 批准，但执行失败。"}
	ConfirmUnknown  = Phrase{":grey_question: Approved by %s; outcome unknown.", ":grey_question: 已由 %s 批准；结果未知。"}

	ConfirmDecided      = Phrase{"This has been decided already. %s", "此请求已有决定。%s"}
	ConfirmExpired      = Phrase{"This request has expired. Ask again if it is still wanted.", "此请求已过期。如仍需要，请重新提出。"}
	ConfirmNotYours     = Phrase{"You are not one of the people who may decide this.", "你不在可以对此做决定的人员之列。"}
	ConfirmAskerRefused = Phrase{"This cannot be approved: whoever asked may no longer use weft there.", "无法批准：请求人已不能在该处使用 weft。"}
	ConfirmUnsure       = Phrase{":grey_question: The call was cut short. Check whether it took effect before you ask for it again.", ":grey_question: 调用被中断。再次请求之前，请先确认它是否已生效。"}
	ConfirmTooLong      = Phrase{"The request is too long to show for approval: %d characters, and the limit is %d.", "请求过长，无法展示以供批准：共 %d 个字符，上限为 %d。"}
	ConfirmChanged      = Phrase{"Not run: the tool has been changed or removed since this was shown. Ask again.", "未执行：该工具在展示之后已被修改或移除。请重新提出。"}
	ConfirmInterrupted  = Phrase{
		":grey_question: I was interrupted while this ran, so its outcome is unknown. I won't repeat it by myself: check whether it took effect, and ask again if it did not.",
		":grey_question: 执行过程中我被中断，因此结果未知。我不会自行重试：请确认是否已生效，如未生效请重新提出。"}
)
