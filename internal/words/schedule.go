package words

// Making a schedule.
var (
	ScheduleProposal = Phrase{"Schedule this request, to be answered in this channel?\n%s\n%s. Next:", "要定时执行这个请求，并把结果发到这个频道吗？\n%s\n%s。接下来的时间："}
	ScheduleButton   = Phrase{"Schedule", "创建"}
	ScheduleOnce     = Phrase{"Once, in %s time", "执行一次，时区 %s"}
	ScheduleRepeats  = Phrase{"Repeats at `%s` in %s time", "按 `%s` 重复，时区 %s"}
	ScheduleWatches  = Phrase{", and posts only when there is something to report", "，仅在有情况时发消息"}
	ScheduleMade     = Phrase{
		"Schedule `%s` is set, and first runs on %s. Manage it with `/weft schedule list`.",
		"定时任务 `%s` 已创建，首次执行时间为 %s。可用 `/weft schedule list` 管理。"}
	SchedulePast  = Phrase{"That time has passed. Ask me again with a later one.", "那个时间已经过去了。请换一个更晚的时间再告诉我。"}
	SchedulesFull = Phrase{
		"You already have %d schedules, which is the most allowed. Delete one from `/weft schedule list` first.",
		"你已有 %d 个定时任务，达到了上限。请先在 `/weft schedule list` 中删除一个。"}
	Weekdays = Phrase{"Sun Mon Tue Wed Thu Fri Sat", "周日 周一 周二 周三 周四 周五 周六"}
)

// Running a schedule.
var (
	ScheduleFooter       = Phrase{"_Schedule `%s`, set up by %s_", "_定时任务 `%s`，由 %s 创建_"}
	ScheduleFailed       = Phrase{"This run failed. %v", "这次执行失败了。%v"}
	SchedulePausedItself = Phrase{
		"I have paused schedule `%[1]s`. %[2]v\nOnce that is mended, use `/weft schedule resume %[1]s` or `/weft schedule run %[1]s`.",
		"我已暂停定时任务 `%[1]s`。%[2]v\n问题解决后，可用 `/weft schedule resume %[1]s` 或 `/weft schedule run %[1]s`。"}
	ScheduleChannelGone   = Phrase{"Its channel is archived or deleted, or I am no longer in it.", "它的频道已归档或删除，或者我已不在其中。"}
	ScheduleCreatorGone   = Phrase{"Its creator's account is deactivated.", "创建者的账号已停用。"}
	ScheduleCreatorLeft   = Phrase{"Its creator is no longer in its private channel.", "创建者已不在它所在的私有频道中。"}
	ScheduleCreatorBarred = Phrase{"Its creator may no longer use me there. %v", "创建者已不能在那里使用我。%v"}
)

// Managing schedules.
var (
	HelpScheduleList   = Phrase{"List your schedules; admins see everyone's.", "列出你的定时任务；管理员可看到所有人的。"}
	HelpSchedulePause  = Phrase{"Pause a schedule.", "暂停一个定时任务。"}
	HelpScheduleResume = Phrase{"Resume a paused schedule.", "恢复已暂停的定时任务。"}
	HelpScheduleRun    = Phrase{"Run a schedule now.", "立即执行一个定时任务。"}
	HelpScheduleDelete = Phrase{"Delete a schedule.", "删除一个定时任务。"}

	SchedulesHeading = Phrase{"Schedules", "定时任务"}
	SchedulesNone    = Phrase{
		"There are no schedules to show. To make one, ask me: \"every weekday at 9, inspect checkout\".",
		"还没有定时任务。想创建的话，可以对我说：“每个工作日 9 点巡检 checkout”。"}
	SchedulesMore = Phrase{
		"And %d more. `/weft schedule list` in a channel shows that channel's first.",
		"还有 %d 个。在某个频道里用 `/weft schedule list`，会先列出该频道的任务。"}
	NoSuchSchedule   = Phrase{"You have no schedule with that id. `/weft schedule list` shows yours.", "你没有这个编号的定时任务。用 `/weft schedule list` 可查看。"}
	ScheduleHidden   = Phrase{"(In a conversation that you are not in.)", "（位于你不在其中的对话。）"}
	ScheduleNext     = Phrase{"next on %s", "下次：%s"}
	ScheduleUnderWay = Phrase{"running", "正在执行"}
	ScheduleIsPaused = Phrase{"Paused. %s", "已暂停。%s"}
	SchedulePausedBy = Phrase{"%s paused it.", "由 %s 暂停。"}

	SchedulePaused  = Phrase{"Schedule `%s` is paused.", "定时任务 `%s` 已暂停。"}
	ScheduleResumed = Phrase{"Schedule `%s` runs next on %s.", "定时任务 `%s` 的下次执行时间为 %s。"}
	ScheduleRunning = Phrase{"Schedule `%s` is running now, in its own channel.", "定时任务 `%s` 正在它所在的频道执行。"}
	ScheduleDeleted = Phrase{"Schedule `%s` is deleted.", "定时任务 `%s` 已删除。"}

	SchedulePauseButton  = Phrase{"Pause", "暂停"}
	ScheduleResumeButton = Phrase{"Resume", "恢复"}
	ScheduleRunButton    = Phrase{"Run now", "立即执行"}
	ScheduleDeleteButton = Phrase{"Delete", "删除"}
	ScheduleKeepButton   = Phrase{"Keep", "保留"}
	ScheduleDeleteSure   = Phrase{"Delete schedule %s for good?", "确定永久删除定时任务 %s 吗？"}
)
