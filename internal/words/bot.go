package words

// What the Slack runtime says.
var (
	Working = Phrase{"Working on it…", "正在处理…"}
	Stop    = Phrase{"Stop", "停止"}
	Retry   = Phrase{"Retry", "重试"}
	Stopped = Phrase{"Stopped by %s.", "已由 %s 停止。"}

	NothingToStop  = Phrase{"Nothing is running here.", "这里没有正在进行的任务。"}
	NothingToRetry = Phrase{
		"That request has been retried already, or is no longer remembered. Ask again if you still need it.",
		"该请求已经重试过，或已不再保留。如仍需要，请重新提问。"}
	WaitingForMention = Phrase{
		"Others have joined in, so I'll keep reading and stay quiet. Mention me when you need me.",
		"其他人加入了讨论，我会继续阅读但不再插话。需要时请 @ 我。"}

	NotSaved = Phrase{
		"Not saved: I cannot reach my storage right now. Please try again in a moment.",
		"未保存：暂时无法连接存储。请稍后重试。"}
	Unexpected = Phrase{
		"Something went wrong on my side, and trying again did not help. An admin can find the cause in my log under turn `%s`.",
		"我这边出了问题，重试后仍未解决。管理员可以在日志中按 turn `%s` 查找原因。"}
	KeptCrashing = Phrase{
		"I was interrupted every time I worked on this, so I have given up on it.",
		"每次处理这个请求都被中断，我已放弃。"}
	UploadEmpty   = Phrase{"%s is empty, and Slack takes no empty files.", "%s 是空文件，Slack 不接受空文件。"}
	UploadRefused = Phrase{"Slack would not take the file %s (%s).", "Slack 拒绝了文件 %s（%s）。"}
	NoSuchGroup   = Phrase{"There is no user group %s in this workspace.", "此工作区中没有用户组 %s。"}

	RefuseUnknown  = Phrase{"This account is deactivated, or hidden from me.", "该账号已停用，或对我不可见。"}
	RefuseGuest    = Phrase{"I don't work for guest accounts here. An admin can change that with ALLOW_GUESTS.", "我在这里不为访客账号提供服务。管理员可通过 ALLOW_GUESTS 更改。"}
	RefuseExternal = Phrase{"I work only for people in my own organisation. An admin can change that with ALLOW_EXTERNAL.", "我只为本组织成员提供服务。管理员可通过 ALLOW_EXTERNAL 更改。"}
	RefuseShared   = Phrase{"I don't work in channels shared with other organisations. Ask me in a DM or an internal channel.", "我不在与其他组织共享的频道中工作。请在私信或内部频道中找我。"}
	RefuseUser     = Phrase{"You are not on the list of people I work for. An admin can add you to ALLOWED_USERS.", "你不在我的服务名单中。管理员可以把你加入 ALLOWED_USERS。"}
	RefuseChannel  = Phrase{"I am not enabled in this channel. An admin can add it to ALLOWED_CHANNELS.", "我在此频道未启用。管理员可以把它加入 ALLOWED_CHANNELS。"}
)
