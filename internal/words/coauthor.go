package words

// Help on the co-author's commands.
var (
	HelpDraft      = Phrase{"Start a document that we write together.", "开始一篇我们一起写的文档。"}
	HelpDocs       = Phrase{"List the documents that you may see.", "列出你可以查看的文档。"}
	HelpDocStatus  = Phrase{"Bring the document's card down, with what you missed.", "把文档卡片移到最下方，并列出你错过的变化。"}
	HelpDocNext    = Phrase{"Move the document to its next stage.", "让文档进入下一阶段。"}
	HelpDocBack    = Phrase{"Move the document back a stage.", "让文档回到上一阶段。"}
	HelpDocFill    = Phrase{"Draft every empty section at once.", "同时起草所有空白章节。"}
	HelpDocTest    = Phrase{"Try the document on fresh readers.", "让全新的读者试读文档。"}
	HelpDocShow    = Phrase{"Show a section, or the whole document.", "显示某一节或整篇文档。"}
	HelpDocEdit    = Phrase{"Edit a section by hand.", "手动编辑某一节。"}
	HelpDocAssign  = Phrase{"Give sections an owner.", "为章节指定负责人。"}
	HelpDocReview  = Phrase{"Ask people to sign off sections.", "请他人确认章节。"}
	HelpDocApprove = Phrase{"Sign off sections.", "确认章节。"}
	HelpDocHistory = Phrase{"List a document's latest revisions.", "列出文档最近的版本。"}
	HelpDocDiff    = Phrase{"Show what a revision changed.", "显示某个版本的改动。"}
	HelpDocUndo    = Phrase{"Take back the latest change to a document.", "撤销文档最近的改动。"}
	HelpDocExport  = Phrase{"Upload the document as a file.", "把文档导出为文件。"}
	HelpDocDone    = Phrase{"Finish the document.", "完成文档。"}
	HelpDocDiscard = Phrase{"Delete the document and its history.", "删除文档及其历史。"}
)

// Starting a document.
var (
	DocDraftUsage = Phrase{
		"Give the document a title, as in `draft postmortem Checkout outage`, or attach a Markdown or Word draft. The templates are: %s.",
		"请给文档一个标题，例如 `起草 复盘 支付故障`，或附上 Markdown 或 Word 草稿。现有模板：%s。"}
	DocStartedElsewhere = Phrase{"I have started the document in [a thread of its own](%s).", "我已在[一个新的消息列](%s)中开始这篇文档。"}
	DocRoot             = Phrase{":memo: **%s**\n%s started this document. Join in the thread.", ":memo: **%s**\n%s 发起了这篇文档，欢迎在消息列中一起写。"}
	DocRootFrom         = Phrase{" It comes from [this discussion](%s).", "它源自[这段讨论](%s)。"}
	DocNotInChannel     = Phrase{
		"I cannot post here. Invite me to this channel, or ask in a DM with me.",
		"我无法在这里发言。请邀请我加入这个频道，或私信我。"}
	DocByHand = Phrase{
		"Guidance by the model is switched off (`FEATURE_AI_GUIDANCE`). Write the sections by hand, from the card or with `edit 1`.",
		"模型引导已关闭（`FEATURE_AI_GUIDANCE`）。请通过卡片或 `编辑 1` 手动撰写各节。"}
	DocGone = Phrase{"That document has been deleted.", "这篇文档已被删除。"}
)

// The card.
var (
	DocProgress     = Phrase{"%s %d%% complete · round %d of %d", "%s 完成度 %d%% · 第 %d/%d 轮"}
	DocLivePreview  = Phrase{"Live preview", "实时预览"}
	DocUndecided    = Phrase{":scales: Still to decide: %s", ":scales: 待决定：%s"}
	DocCardLacks    = Phrase{"needs %s", "缺少 %s"}
	DocCardClash    = Phrase{"has two versions of some lines", "部分内容有两个版本"}
	DocCardSentBack = Phrase{"sent back by readers", "被读者退回"}
	DocCardOwner    = Phrase{"owner %s", "负责人 %s"}
	DocCardSigned   = Phrase{"signed off by %s", "%s 已确认"}
	DocCardAwaits   = Phrase{"awaits %s", "等待 %s 确认"}
	DocCardHint     = Phrase{
		"No need to mention me here. Try `status`, `show 2`, `assign 2 @name`, `approve 2`, `undo` or `export docx`.",
		"在这里不用 @ 我。可以试试 `状态`、`查看 2`、`分配 2 @某人`、`确认 2`、`撤销` 或 `导出 docx`。"}
	DocPreview    = Phrase{":eyes: _Live preview_", ":eyes: _实时预览_"}
	DocPreviewCut = Phrase{"The rest does not fit here. Use `show 3` for a section, or `export`.", "其余内容放不下。请用 `查看 3` 查看某一节，或 `导出`。"}
)

// Buttons and menus.
var (
	DocStartRefining = Phrase{"Start refining", "开始打磨"}
	DocSuggest       = Phrase{"Suggest points", "提出要点"}
	DocFill          = Phrase{"Draft everything now", "立即起草全部"}
	DocStartTest     = Phrase{"Start reader test", "开始读者测试"}
	DocTestAgain     = Phrase{"Run reader test", "运行读者测试"}
	DocFixThem       = Phrase{"Fix these sections", "修改这些章节"}
	DocApprove       = Phrase{"Sign off", "确认"}
	DocApproveAll    = Phrase{"Sign off all", "全部确认"}
	DocFinish        = Phrase{"Finish", "定稿"}
	DocFinishAnyway  = Phrase{"Finish anyway", "仍然定稿"}
	DocMoveOn        = Phrase{"Move on anyway", "仍然继续"}
	DocReopen        = Phrase{"Reopen", "重新打开"}
	DocBack          = Phrase{"Back", "上一步"}
	DocHistory       = Phrase{"History", "历史"}
	DocDiff          = Phrase{"Last change", "最近改动"}
	DocEdit          = Phrase{"Edit", "编辑"}
	DocUndo          = Phrase{"Undo", "撤销"}
	DocUseTicked     = Phrase{"Draft from ticked points", "按勾选的要点起草"}
	DocAssign        = Phrase{"Assign to…", "分配给…"}
	DocOpenSection   = Phrase{"Open a section…", "打开章节…"}
	DocEditSection   = Phrase{"Edit by hand…", "手动编辑…"}
	DocExport        = Phrase{"Export…", "导出…"}
	DocDiscard       = Phrase{"Delete document", "删除文档"}
)

// Rounds and stages.
var (
	DocAnd       = Phrase{"; ", "；"}
	DocReasoning = Phrase{":thought_balloon: Reasoning: %s", ":thought_balloon: 推理过程：%s"}
	DocWrote     = Phrase{"I have written %s.", "我已写好：%s。"}
	DocDispute   = Phrase{
		":scales: You disagree on **%s**\n%s\n\nWhich should the document say?",
		":scales: 大家在 **%s** 上有分歧\n%s\n\n文档应该采用哪一种？"}
	DocPointsFor = Phrase{
		"*Points for “%s”*\nTick some, or type `keep %d,%d,%d`, `drop %d` or `combine %d and %d`.",
		"*“%s”的候选要点*\n请勾选，或输入 `保留 %d、%d、%d`、`删除 %d`、`合并 %d 和 %d`。"}
	DocPointsSummary = Phrase{"Here are points to choose from.", "请从这些要点中选择。"}
	DocTickSome      = Phrase{"Tick at least one point first.", "请先至少勾选一条要点。"}
	DocKept          = Phrase{"%s kept %s for **%s**.", "%[1]s 为 **%[3]s** 保留了 %[2]s。"}
	DocOverdue       = Phrase{
		":hourglass: By the plan it is time for **%s**, but we still need: %s.",
		":hourglass: 按计划该进入 **%s** 了，但还缺少：%s。"}
	DocMovedOn      = Phrase{":arrow_right: This stage's work is done, so on to **%s**.", ":arrow_right: 这一阶段已完成，进入 **%s**。"}
	DocMoved        = Phrase{"%s moved the document to **%s**.", "%s 把文档切换到了 **%s**。"}
	DocAlreadyThere = Phrase{"The document is already at **%s**.", "文档已经处于 **%s** 阶段。"}
	DocNotAllAgreed = Phrase{"Not everything is signed off: %s.", "还有章节未确认：%s。"}
	DocFinished     = Phrase{
		":tada: %s finished **%s**. From now on I answer here only when mentioned; `@weft back` reopens it.",
		":tada: %s 完成了 **%s**。此后只有 @ 我时我才会回复；`@weft 上一步` 可以重新打开。"}
	DocExportOff = Phrase{"Exports are switched off (`FEATURE_EXPORT`).", "导出功能已关闭（`FEATURE_EXPORT`）。"}

	DocFilling      = Phrase{"Drafting: %d of %d sections done", "正在起草：已完成 %d/%d 节"}
	DocFilled       = Phrase{"I have drafted %d of %d empty sections. Read them in the preview, or with `show`.", "已起草 %d 节（共 %d 节空白）。可在预览中或用 `查看` 阅读。"}
	DocNotFilled    = Phrase{"I could not draft %s. `draft all` tries again.", "未能起草：%s。输入 `全部起草` 可重试。"}
	DocHasGaps      = Phrase{"These need facts that only you have: %s.", "这些章节还需要你们补充事实：%s。"}
	DocNothingEmpty = Phrase{"Every section has text. Tell me what to change.", "每一节都已有内容。请告诉我要改什么。"}
)

// The reader test.
var (
	DocTestStatus    = Phrase{"Fresh readers are trying the document", "新读者正在试读文档"}
	DocNothingToTest = Phrase{"There is nothing for readers to read yet.", "还没有可供读者阅读的内容。"}
	DocTooLongToTest = Phrase{
		"The document is too long for the model to read at once (`MODEL_CONTEXT_TOKENS`), so a reader test would prove nothing.",
		"文档太长，模型无法一次读完（`MODEL_CONTEXT_TOKENS`），因此无法进行读者测试。"}
	DocNoVerdict  = Phrase{"The model did not complete the reader test.", "模型没有完成读者测试。"}
	DocTestPassed = Phrase{
		":white_check_mark: **Reader test passed.** Fresh readers, who saw only the document, were asked %d questions. None was misled, and nothing was found unclear.\n%s",
		":white_check_mark: **读者测试通过。** 只看过文档的新读者回答了 %d 个问题，没有误读，也没有发现含糊之处。\n%s"}
	DocTestFailed = Phrase{
		":mag: **Reader test.** Fresh readers, who saw only the document, were asked %d questions. These sections go back to refinement:\n%s",
		":mag: **读者测试。** 只看过文档的新读者回答了 %d 个问题。以下章节退回打磨：\n%s"}
	DocFinding = Phrase{":mag: Readers: %s", ":mag: 读者反馈：%s"}
)

// Owners and sign-offs.
var (
	DocNotTheirs = Phrase{
		"%s cannot work on this document: they need access to its channel, and to weft.",
		"%s 无法参与这篇文档：需要能访问所在频道并能使用 weft。"}
	DocNameSection   = Phrase{"Which section? They are: %s.", "哪一节？现有章节：%s。"}
	DocOneOwner      = Phrase{"A section has one owner. To involve more people, use `review`.", "每节只有一位负责人。如需更多人参与，请用 `评审`。"}
	DocAssigned      = Phrase{"%s now owns **%s**.", "%s 现在负责 **%s**。"}
	DocUnassigned    = Phrase{"Nobody owns **%s** now.", "**%s** 现在没有负责人。"}
	DocNoReview      = Phrase{"**%s** no longer waits for any reviewer.", "**%s** 不再等待任何人评审。"}
	DocReviewAsked   = Phrase{"%s will review **%s**.", "已请 %s 评审 **%s**。"}
	DocYoursToWrite  = Phrase{"%s made you the owner of **%s** in %s.", "%[1]s 请你负责 %[3]s 中的 **%[2]s**。"}
	DocYoursToReview = Phrase{
		"%s asks you to review **%s** in %s. Type `approve` in its thread to sign off.",
		"%[1]s 请你评审 %[3]s 中的 **%[2]s**。在消息列中输入 `确认` 即可。"}
	DocApproveWhich = Phrase{"Say what you sign off, as in `approve 2` or `approve all`.", "请说明要确认哪一节，例如 `确认 2` 或 `确认 全部`。"}
	DocApproved     = Phrase{":white_check_mark: %s signed off **%s**.", ":white_check_mark: %s 确认了 **%s**。"}
	DocAllAgreed    = Phrase{"Every section is agreed.", "所有章节都已确认。"}
	DocLapsed       = Phrase{"**%s** has changed, so the sign-off of %s has lapsed.", "**%s** 有改动，%s 的确认已失效。"}

	DocYourSignOffLapsed = Phrase{
		"%s changed **%s** in %s, so your sign-off has lapsed.\n%s",
		"%[1]s 修改了 %[3]s 中的 **%[2]s**，你的确认已失效。\n%[4]s"}
)

// Changes and history.
var (
	DocEditorTitle = Phrase{"Edit section", "编辑章节"}
	DocEditorNote  = Phrase{
		"Write Markdown. If someone else saves meanwhile, both texts are kept. %s",
		"请使用 Markdown。如果期间有人保存了改动，双方的文字都会保留。%s"}
	DocContinued       = Phrase{"Continued", "续"}
	DocSave            = Phrase{"Save", "保存"}
	DocEditorNotOpened = Phrase{"The editor did not open (%v). Please try again.", "编辑器未能打开（%v），请重试。"}
	DocEdited          = Phrase{":pencil2: %s edited by hand:", ":pencil2: %s 手动编辑了："}
	DocEditedTogether  = Phrase{
		":pencil2: %s edited by hand while %s was writing too. I have kept both changes:",
		":pencil2: %s 手动编辑时 %s 也在修改，双方的改动都已保留："}
	DocClash = Phrase{
		":warning: Both changed the same lines, so both versions are in the text. Edit it, or ask me to reconcile them.",
		":warning: 双方改了同一处，两个版本都保留在正文中。请编辑，或让我来合并。"}
	DocLacksFields = Phrase{"Still needs: %s", "还缺少：%s"}
	DocDiffCut     = Phrase{"_The change goes on; `show` has the whole text._", "_改动未完；`查看` 可以看到全文。_"}
	DocUndone      = Phrase{":leftwards_arrow_with_hook: %s took back a change:", ":leftwards_arrow_with_hook: %s 撤销了一次改动："}
	DocStaleUndo   = Phrase{
		"**%s** has changed again since then, so I took nothing back. Type `undo` to take back the latest change.",
		"**%s** 在那之后又有改动，所以没有撤销。输入 `撤销` 可以撤销最近的改动。"}
	DocNoHistory   = Phrase{"Nothing has been written there yet.", "那里还没有任何内容。"}
	DocHistoryList = Phrase{"%s\n\n`diff r%d` shows a change, and `show r%d` an old text.", "%s\n\n`对比 r%d` 显示改动，`查看 r%d` 显示旧版本。"}
	DocRevDrafted  = Phrase{"%s drafted **%s**", "%s 起草了 **%s**"}
	DocRevEdited   = Phrase{"%s changed **%s**", "%s 修改了 **%s**"}
	DocRevMerged   = Phrase{"%s changed **%s** (merged)", "%s 修改了 **%s**（已合并）"}
	DocRevUndone   = Phrase{"%s took back a change to **%s**", "%s 撤销了对 **%s** 的改动"}

	DocNews         = Phrase{"Since %s last spoke:\n%s", "自 %s 上次发言以来：\n%s"}
	DocNoNews       = Phrase{"Nothing has changed since %s last spoke.", "自 %s 上次发言以来没有变化。"}
	DocNewsStage    = Phrase{"- The stage became **%s**", "- 进入了 **%s** 阶段"}
	DocNewsChanged  = Phrase{"- %s changed **%s**", "- %s 修改了 **%s**"}
	DocNewsApproved = Phrase{"- %s signed off **%s**", "- %s 确认了 **%s**"}
)

// Lists of documents, and deletion.
var (
	DocYourDrafts = Phrase{"Your drafts", "你的草稿"}
	DocSummary    = Phrase{"%s · %d%% · changed %s", "%s · %d%% · 更新于 %s"}
	DocNoneListed = Phrase{"No documents to show. Start one with `@weft draft <title>`.", "没有可显示的文档。用 `@weft 起草 <标题>` 开始一篇。"}
	DocMoreListed = Phrase{"These are the latest %d. `/weft docs <word>` searches all titles.", "以上是最近的 %d 篇。`/weft docs <关键词>` 可搜索全部标题。"}
	DocResume     = Phrase{"To resume one, say `@weft status` in its thread.", "在文档的消息列中输入 `@weft 状态` 即可继续。"}
	DocDiscardAsk = Phrase{
		"The document **%s** stays until it is deleted. Delete it, with its history and its preview? This cannot be undone.",
		"文档 **%s** 会一直保留，除非将其删除。要连同历史和预览一起删除吗？此操作无法撤销。"}
	DocDiscarded = Phrase{"The document is deleted.", "文档已删除。"}
)
