package coauthor

import "github.com/weft/weft/internal/i18n"

// Help on the co-author's commands.
var (
	msgHelpDraft  = i18n.Phrase{En: "Start a document that we write together.", Zh: "开始一篇我们一起写的文档。"}
	msgHelpDocs   = i18n.Phrase{En: "List the documents that you may see.", Zh: "列出你可以查看的文档。"}
	msgHelpStatus = i18n.Phrase{
		En: "Bring the document's card down, with what you missed.",
		Zh: "把文档卡片移到最下方，并列出你错过的变化。",
	}
	msgHelpNext    = i18n.Phrase{En: "Move the document to its next stage.", Zh: "让文档进入下一阶段。"}
	msgHelpBack    = i18n.Phrase{En: "Move the document back a stage.", Zh: "让文档回到上一阶段。"}
	msgHelpFill    = i18n.Phrase{En: "Draft every empty section at once.", Zh: "同时起草所有空白章节。"}
	msgHelpTest    = i18n.Phrase{En: "Try the document on fresh readers.", Zh: "让全新的读者试读文档。"}
	msgHelpShow    = i18n.Phrase{En: "Show a section, or the whole document.", Zh: "显示某一节或整篇文档。"}
	msgHelpEdit    = i18n.Phrase{En: "Edit a section by hand.", Zh: "手动编辑某一节。"}
	msgHelpAssign  = i18n.Phrase{En: "Give sections an owner.", Zh: "为章节指定负责人。"}
	msgHelpReview  = i18n.Phrase{En: "Ask people to sign off sections.", Zh: "请他人确认章节。"}
	msgHelpApprove = i18n.Phrase{En: "Sign off sections.", Zh: "确认章节。"}
	msgHelpHistory = i18n.Phrase{En: "List a document's latest revisions.", Zh: "列出文档最近的版本。"}
	msgHelpDiff    = i18n.Phrase{En: "Show what a revision changed.", Zh: "显示某个版本的改动。"}
	msgHelpUndo    = i18n.Phrase{En: "Take back the latest change to a document.", Zh: "撤销文档最近的改动。"}
	msgHelpExport  = i18n.Phrase{En: "Upload the document as a file.", Zh: "把文档导出为文件。"}
	msgHelpDone    = i18n.Phrase{En: "Finish the document.", Zh: "完成文档。"}
	msgHelpDiscard = i18n.Phrase{En: "Delete the document and its history.", Zh: "删除文档及其历史。"}
)

// Starting a document.
var (
	msgDraftUsage = i18n.Phrase{
		En: "Give the document a title, as in `draft postmortem Checkout outage`, or attach a Markdown or Word draft. The templates are: %s.",
		Zh: "请给文档一个标题，例如 `起草 复盘 支付故障`，或附上 Markdown 或 Word 草稿。现有模板：%s。",
	}
	msgStartedElsewhere = i18n.Phrase{
		En: "I have started the document in [a thread of its own](%s).",
		Zh: "我已在[一个新的消息列](%s)中开始这篇文档。",
	}
	msgRoot = i18n.Phrase{
		En: ":memo: **%s**\n%s started this document. Join in the thread.",
		Zh: ":memo: **%s**\n%s 发起了这篇文档，欢迎在消息列中一起写。",
	}
	msgRootFrom     = i18n.Phrase{En: " It comes from [this discussion](%s).", Zh: "它源自[这段讨论](%s)。"}
	msgNotInChannel = i18n.Phrase{
		En: "I cannot post here. Invite me to this channel, or ask in a DM with me.",
		Zh: "我无法在这里发言。请邀请我加入这个频道，或私信我。",
	}
	msgByHand = i18n.Phrase{
		En: "Guidance by the model is switched off (`FEATURE_AI_GUIDANCE`). Write the sections by hand, from the card or with `edit 1`.",
		Zh: "模型引导已关闭（`FEATURE_AI_GUIDANCE`）。请通过卡片或 `编辑 1` 手动撰写各节。",
	}
	msgNotImported = i18n.Phrase{
		En: "%s is not part of the text. Only Markdown and Word files become sections.",
		Zh: "%s 没有写入正文。只有 Markdown 和 Word 文件会成为章节。",
	}
	msgTitleReplaced = i18n.Phrase{
		En: "The draft's title, “%s”, has given way to “%s”. Tell me if you want it back.",
		Zh: "草稿原来的标题“%s”已换成“%s”。如需改回，请告诉我。",
	}
	msgGone = i18n.Phrase{En: "That document has been deleted.", Zh: "这篇文档已被删除。"}
)

// Continuing a document from another thread.
var (
	msgContinueAsk = i18n.Phrase{
		En: "%s is in another conversation. Send this request to its thread, where everyone can read it?\n%s",
		Zh: "%s 在另一个对话中。要把下面的请求发到它的消息列吗？那里的所有人都能看到。\n%s",
	}
	msgSend               = i18n.Phrase{En: "Send", Zh: "发送"}
	msgContinuedElsewhere = i18n.Phrase{
		En: "I am continuing %s in its own thread. Follow the link to join in.",
		Zh: "我正在 %s 的消息列中继续这篇文档，点击链接即可参与。",
	}
	msgResumed   = i18n.Phrase{En: "%s has picked this document up again.", Zh: "%s 继续写这篇文档了。"}
	msgRequested = i18n.Phrase{En: "%s asks, from another thread:\n%s", Zh: "%s 在另一个消息列中提出：\n%s"}
)

// The card.
var (
	msgProgress = i18n.Phrase{
		En: "%s %d%% complete · round %d of %d",
		Zh: "%s 完成度 %d%% · 第 %d/%d 轮",
	}
	msgLivePreview  = i18n.Phrase{En: "Live preview", Zh: "实时预览"}
	msgUndecided    = i18n.Phrase{En: ":scales: Still to decide: %s", Zh: ":scales: 待决定：%s"}
	msgCardLacks    = i18n.Phrase{En: "needs %s", Zh: "缺少 %s"}
	msgCardClash    = i18n.Phrase{En: "has two versions of some lines", Zh: "部分内容有两个版本"}
	msgCardSentBack = i18n.Phrase{En: "sent back by readers", Zh: "被读者退回"}
	msgCardOwner    = i18n.Phrase{En: "owner %s", Zh: "负责人 %s"}
	msgCardSigned   = i18n.Phrase{En: "signed off by %s", Zh: "%s 已确认"}
	msgCardAwaits   = i18n.Phrase{En: "awaits %s", Zh: "等待 %s 确认"}
	msgCardHint     = i18n.Phrase{
		En: "No need to mention me here. Try `status`, `show 2`, `assign 2 @name`, `approve 2`, `undo` or `export docx`.",
		Zh: "在这里不用 @ 我。可以试试 `状态`、`查看 2`、`分配 2 @某人`、`确认 2`、`撤销` 或 `导出 docx`。",
	}
	msgPreview    = i18n.Phrase{En: ":eyes: _Live preview_", Zh: ":eyes: _实时预览_"}
	msgPreviewCut = i18n.Phrase{
		En: "The rest does not fit here. Use `show 3` for a section, or `export`.",
		Zh: "其余内容放不下。请用 `查看 3` 查看某一节，或 `导出`。",
	}
)

// Buttons and menus.
var (
	msgStartRefining = i18n.Phrase{En: "Start refining", Zh: "开始打磨"}
	msgSuggest       = i18n.Phrase{En: "Suggest points", Zh: "提出要点"}
	msgFill          = i18n.Phrase{En: "Draft everything now", Zh: "立即起草全部"}
	msgStartTest     = i18n.Phrase{En: "Start reader test", Zh: "开始读者测试"}
	msgTestAgain     = i18n.Phrase{En: "Run reader test", Zh: "运行读者测试"}
	msgFixThem       = i18n.Phrase{En: "Fix these sections", Zh: "修改这些章节"}
	msgApprove       = i18n.Phrase{En: "Sign off", Zh: "确认"}
	msgApproveAll    = i18n.Phrase{En: "Sign off all", Zh: "全部确认"}
	msgFinish        = i18n.Phrase{En: "Finish", Zh: "定稿"}
	msgFinishAnyway  = i18n.Phrase{En: "Finish anyway", Zh: "仍然定稿"}
	msgMoveOn        = i18n.Phrase{En: "Move on anyway", Zh: "仍然继续"}
	msgReopen        = i18n.Phrase{En: "Reopen", Zh: "重新打开"}
	msgBack          = i18n.Phrase{En: "Back", Zh: "上一步"}
	msgHistory       = i18n.Phrase{En: "History", Zh: "历史"}
	msgDiff          = i18n.Phrase{En: "Last change", Zh: "最近改动"}
	msgEdit          = i18n.Phrase{En: "Edit", Zh: "编辑"}
	msgUndo          = i18n.Phrase{En: "Undo", Zh: "撤销"}
	msgUseTicked     = i18n.Phrase{En: "Draft from ticked points", Zh: "按勾选的要点起草"}
	msgAssign        = i18n.Phrase{En: "Assign to…", Zh: "分配给…"}
	msgOpenSection   = i18n.Phrase{En: "Open a section…", Zh: "打开章节…"}
	msgEditSection   = i18n.Phrase{En: "Edit by hand…", Zh: "手动编辑…"}
	msgExport        = i18n.Phrase{En: "Export…", Zh: "导出…"}
	msgDiscard       = i18n.Phrase{En: "Delete document", Zh: "删除文档"}
)

// Rounds and stages.
var (
	msgAnd       = i18n.Phrase{En: "; ", Zh: "；"}
	msgReasoning = i18n.Phrase{
		En: ":thought_balloon: Reasoning: %s",
		Zh: ":thought_balloon: 推理过程：%s",
	}
	msgWrote   = i18n.Phrase{En: "I have written %s.", Zh: "我已写好：%s。"}
	msgDispute = i18n.Phrase{
		En: ":scales: You disagree on **%s**\n%s\n\nWhich should the document say?",
		Zh: ":scales: 大家在 **%s** 上有分歧\n%s\n\n文档应该采用哪一种？",
	}
	msgPointsFor = i18n.Phrase{
		En: "*Points for “%s”*\nTick some, or type `keep %d,%d,%d`, `drop %d` or `combine %d and %d`.",
		Zh: "*“%s”的候选要点*\n请勾选，或输入 `保留 %d、%d、%d`、`删除 %d`、`合并 %d 和 %d`。",
	}
	msgPointsSummary = i18n.Phrase{En: "Here are points to choose from.", Zh: "请从这些要点中选择。"}
	msgTickSome      = i18n.Phrase{En: "Tick at least one point first.", Zh: "请先至少勾选一条要点。"}
	msgKept          = i18n.Phrase{
		En: "%s kept %s for **%s**.",
		Zh: "%[1]s 为 **%[3]s** 保留了 %[2]s。",
	}
	msgOverdue = i18n.Phrase{
		En: ":hourglass: By the plan it is time for **%s**, but we still need: %s.",
		Zh: ":hourglass: 按计划该进入 **%s** 了，但还缺少：%s。",
	}
	msgMovedOn = i18n.Phrase{
		En: ":arrow_right: This stage's work is done, so on to **%s**.",
		Zh: ":arrow_right: 这一阶段已完成，进入 **%s**。",
	}
	msgMoved        = i18n.Phrase{En: "%s moved the document to **%s**.", Zh: "%s 把文档切换到了 **%s**。"}
	msgAlreadyThere = i18n.Phrase{
		En: "The document is already at **%s**.",
		Zh: "文档已经处于 **%s** 阶段。",
	}
	msgNotAllAgreed = i18n.Phrase{En: "Not everything is signed off: %s.", Zh: "还有章节未确认：%s。"}
	msgFinished     = i18n.Phrase{
		En: ":tada: %s finished **%s**. From now on I answer here only when mentioned; `@weft back` reopens it.",
		Zh: ":tada: %s 完成了 **%s**。此后只有 @ 我时我才会回复；`@weft 上一步` 可以重新打开。",
	}
	msgClashBlocksFinish = i18n.Phrase{
		En: "I cannot finish while %s has two versions of some lines. Edit it to keep one, or tell me which to keep.",
		Zh: "%s 的部分内容还有两个版本，暂时不能定稿。请编辑并保留其中一个，或告诉我保留哪个。",
	}
	msgReopened = i18n.Phrase{
		En: "The document was finished, so this has reopened it. Sign off what changed, and type `done` again.",
		Zh: "文档原本已经定稿，这次改动使它重新打开。请确认改动后再输入 `完成`。",
	}
	msgExportOff = i18n.Phrase{
		En: "Exports are switched off (`FEATURE_EXPORT`).",
		Zh: "导出功能已关闭（`FEATURE_EXPORT`）。",
	}
	msgFilling = i18n.Phrase{En: "Drafting: %d of %d sections done", Zh: "正在起草：已完成 %d/%d 节"}
	msgFilled  = i18n.Phrase{
		En: "I have drafted %d of %d empty sections. Read them in the preview, or with `show`.",
		Zh: "已起草 %d 节（共 %d 节空白）。可在预览中或用 `查看` 阅读。",
	}
	msgNotFilled = i18n.Phrase{
		En: "I could not draft %s. `draft all` tries again.",
		Zh: "未能起草：%s。输入 `全部起草` 可重试。",
	}
	msgHasGaps = i18n.Phrase{
		En: "These need facts that only you have: %s.",
		Zh: "这些章节还需要你们补充事实：%s。",
	}
	msgNothingEmpty = i18n.Phrase{
		En: "Every section has text. Tell me what to change.",
		Zh: "每一节都已有内容。请告诉我要改什么。",
	}
)

// The reader test.
var (
	msgTestStatus    = i18n.Phrase{En: "Fresh readers are trying the document", Zh: "新读者正在试读文档"}
	msgNothingToTest = i18n.Phrase{
		En: "There is nothing for readers to read yet.",
		Zh: "还没有可供读者阅读的内容。",
	}
	msgTooLongToTest = i18n.Phrase{
		En: "The document is too long for the model to read at once (`MODEL_CONTEXT_TOKENS`), so a reader test would prove nothing.",
		Zh: "文档太长，模型无法一次读完（`MODEL_CONTEXT_TOKENS`），因此无法进行读者测试。",
	}
	msgNoVerdict  = i18n.Phrase{En: "The model did not complete the reader test.", Zh: "模型没有完成读者测试。"}
	msgTestPassed = i18n.Phrase{
		En: ":white_check_mark: **Reader test passed.** Fresh readers, who saw only the document, were asked %d questions. None was misled, and nothing was found unclear.\n%s",
		Zh: ":white_check_mark: **读者测试通过。** 只看过文档的新读者回答了 %d 个问题，没有误读，也没有发现含糊之处。\n%s",
	}
	msgTestFailed = i18n.Phrase{
		En: ":mag: **Reader test.** Fresh readers, who saw only the document, were asked %d questions. These sections go back to refinement:\n%s",
		Zh: ":mag: **读者测试。** 只看过文档的新读者回答了 %d 个问题。以下章节退回打磨：\n%s",
	}
	msgTestFailedFinished = i18n.Phrase{
		En: ":mag: **Reader test.** Fresh readers, who saw only the document, were asked %d questions. These sections misled them, but the document stays finished unless you change it:\n%s",
		Zh: ":mag: **读者测试。** 只看过文档的新读者回答了 %d 个问题。以下章节让读者产生了误解，但只要不改动，文档仍保持定稿：\n%s",
	}
	msgFinding = i18n.Phrase{En: ":mag: Readers: %s", Zh: ":mag: 读者反馈：%s"}
)

// Owners and sign-offs.
var (
	msgNotTheirs = i18n.Phrase{
		En: "%s cannot work on this document: they need access to its channel, and to weft.",
		Zh: "%s 无法参与这篇文档：需要能访问所在频道并能使用 weft。",
	}
	msgNameSection = i18n.Phrase{En: "Which section? They are: %s.", Zh: "哪一节？现有章节：%s。"}
	msgOneOwner    = i18n.Phrase{
		En: "A section has one owner. To involve more people, use `review`.",
		Zh: "每节只有一位负责人。如需更多人参与，请用 `评审`。",
	}
	msgAssigned   = i18n.Phrase{En: "%s now owns **%s**.", Zh: "%s 现在负责 **%s**。"}
	msgUnassigned = i18n.Phrase{En: "Nobody owns **%s** now.", Zh: "**%s** 现在没有负责人。"}
	msgNoReview   = i18n.Phrase{
		En: "**%s** no longer waits for any reviewer.",
		Zh: "**%s** 不再等待任何人评审。",
	}
	msgReviewAsked  = i18n.Phrase{En: "%s will review **%s**.", Zh: "已请 %s 评审 **%s**。"}
	msgYoursToWrite = i18n.Phrase{
		En: "%s made you the owner of **%s** in %s.",
		Zh: "%[1]s 请你负责 %[3]s 中的 **%[2]s**。",
	}
	msgYoursToReview = i18n.Phrase{
		En: "%s asks you to review **%s** in %s. Type `approve` in its thread to sign off.",
		Zh: "%[1]s 请你评审 %[3]s 中的 **%[2]s**。在消息列中输入 `确认` 即可。",
	}
	msgApproveWhich = i18n.Phrase{
		En: "Say what you sign off, as in `approve 2` or `approve all`.",
		Zh: "请说明要确认哪一节，例如 `确认 2` 或 `确认 全部`。",
	}
	msgApproved = i18n.Phrase{
		En: ":white_check_mark: %s signed off **%s**.",
		Zh: ":white_check_mark: %s 确认了 **%s**。",
	}
	msgAllAgreed = i18n.Phrase{En: "Every section is agreed.", Zh: "所有章节都已确认。"}
	msgLapsed    = i18n.Phrase{
		En: "**%s** has changed, so the sign-off of %s has lapsed.",
		Zh: "**%s** 有改动，%s 的确认已失效。",
	}
	msgYourSignOffLapsed = i18n.Phrase{
		En: "%s changed **%s** in %s, so your sign-off has lapsed.\n%s",
		Zh: "%[1]s 修改了 %[3]s 中的 **%[2]s**，你的确认已失效。\n%[4]s",
	}
)

// Changes and history.
var (
	msgEditorTitle = i18n.Phrase{En: "Edit section", Zh: "编辑章节"}
	msgEditorNote  = i18n.Phrase{
		En: "Write Markdown. If someone else saves meanwhile, both texts are kept. %s",
		Zh: "请使用 Markdown。如果期间有人保存了改动，双方的文字都会保留。%s",
	}
	msgSave            = i18n.Phrase{En: "Save", Zh: "保存"}
	msgEditorNotOpened = i18n.Phrase{
		En: "The editor did not open (%v). Please try again.",
		Zh: "编辑器未能打开（%v），请重试。",
	}
	msgEdited         = i18n.Phrase{En: ":pencil2: %s edited by hand:", Zh: ":pencil2: %s 手动编辑了："}
	msgEditedTogether = i18n.Phrase{
		En: ":pencil2: %s edited by hand while %s was writing too. I have kept both changes:",
		Zh: ":pencil2: %s 手动编辑时 %s 也在修改，双方的改动都已保留：",
	}
	msgClash = i18n.Phrase{
		En: ":warning: Two writers changed the same lines. Both versions are in the text, with marks that say whose they are. " +
			"Before anyone can sign off, delete one version and the marks, or tell me which to keep.",
		Zh: ":warning: 两个人改了同一处，两个版本都保留在正文中，并标出了作者。" +
			"请删除其中一个版本和这些标记，或告诉我保留哪个，之后才能确认。",
	}
	msgOvertaken   = i18n.Phrase{En: "**%s** · r%d · %s has changed it since", Zh: "**%s** · r%d · 之后 %s 又做了修改"}
	msgLacksFields = i18n.Phrase{En: "Still needs: %s", Zh: "还缺少：%s"}
	msgDiffCut     = i18n.Phrase{
		En: "_The change goes on; `show` has the whole text._",
		Zh: "_改动未完；`查看` 可以看到全文。_",
	}
	msgUndone = i18n.Phrase{
		En: ":leftwards_arrow_with_hook: %s took back a change:",
		Zh: ":leftwards_arrow_with_hook: %s 撤销了一次改动：",
	}
	msgNoHistory   = i18n.Phrase{En: "Nothing has been written there yet.", Zh: "那里还没有任何内容。"}
	msgHistoryList = i18n.Phrase{
		En: "%s\n\n`diff r%d` shows a change, and `show r%d` an old text.",
		Zh: "%s\n\n`对比 r%d` 显示改动，`查看 r%d` 显示旧版本。",
	}
	msgRevDrafted = i18n.Phrase{En: "%s drafted **%s**", Zh: "%s 起草了 **%s**"}
	msgRevEdited  = i18n.Phrase{En: "%s changed **%s**", Zh: "%s 修改了 **%s**"}
	msgRevMerged  = i18n.Phrase{En: "%s changed **%s** (merged)", Zh: "%s 修改了 **%s**（已合并）"}
	msgRevUndone  = i18n.Phrase{
		En: "%s took back a change to **%s**",
		Zh: "%s 撤销了对 **%s** 的改动",
	}
	msgNews   = i18n.Phrase{En: "Since %s last looked:\n%s", Zh: "自 %s 上次查看以来：\n%s"}
	msgNoNews = i18n.Phrase{
		En: "Nothing has changed since %s last looked.",
		Zh: "自 %s 上次查看以来没有变化。",
	}
)

// Lists of documents, and deletion.
var (
	msgYourDrafts = i18n.Phrase{En: "Your drafts", Zh: "你的草稿"}
	msgSummary    = i18n.Phrase{En: "%s · %d%% · changed %s", Zh: "%s · %d%% · 更新于 %s"}
	msgNoneListed = i18n.Phrase{
		En: "No documents to show. Start one with `@weft draft <title>`.",
		Zh: "没有可显示的文档。用 `@weft 起草 <标题>` 开始一篇。",
	}
	msgMoreListed = i18n.Phrase{
		En: "These are the latest %d. `/weft docs <word>` searches all titles.",
		Zh: "以上是最近的 %d 篇。`/weft docs <关键词>` 可搜索全部标题。",
	}
	msgResume = i18n.Phrase{
		En: "To resume one, say `@weft status` in its thread.",
		Zh: "在文档的消息列中输入 `@weft 状态` 即可继续。",
	}
	msgDiscardAsk = i18n.Phrase{
		En: "The document **%s** stays until it is deleted. Delete it, with its history and its preview? This cannot be undone.",
		Zh: "文档 **%s** 会一直保留，除非将其删除。要连同历史和预览一起删除吗？此操作无法撤销。",
	}
	msgDiscarded = i18n.Phrase{En: "The document is deleted.", Zh: "文档已删除。"}
)
