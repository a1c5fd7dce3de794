package words

// Help for the skill commands.
var (
	HelpSkillInstall = Phrase{
		"Install the skills in a repository, folder, archive or shared file.",
		"安装仓库、文件夹、压缩包或所分享文件中的技能。"}
	HelpSkillPreview = Phrase{
		"Show what install would do.",
		"预览安装结果，不做任何更改。"}
	HelpSkillList   = Phrase{"List the skills.", "列出技能。"}
	HelpSkillSearch = Phrase{
		"Find skills by name and description.",
		"按名称和描述搜索技能。"}
	HelpSkillShow = Phrase{
		"Show a skill's source, files and instructions.",
		"查看技能的来源、文件和正文。"}
	HelpSkillCreate = Phrase{"Write a new skill.", "新建技能。"}
	HelpSkillEdit   = Phrase{
		"Change or rename an installed skill.",
		"修改或重命名已安装的技能。"}
	HelpSkillEnable  = Phrase{"Turn skills back on.", "重新启用技能。"}
	HelpSkillDisable = Phrase{
		"Turn skills off, but keep them.",
		"停用技能，但不删除。"}
	HelpSkillUpdate = Phrase{
		"Fetch new versions, and show what changed.",
		"获取新版本并显示改动。"}
	HelpSkillRollback = Phrase{"Restore the version before.", "恢复到上一个版本。"}
	HelpSkillRemove   = Phrase{
		"Delete installed skills, by name, pattern or owner/repo.",
		"按名称、模式或 owner/repo 删除已安装的技能。"}
	HelpSkillReload = Phrase{
		"Read the skills in CONFIG_DIR again, on every replica.",
		"在所有副本上重新读取 CONFIG_DIR 中的技能。"}
)

// Skill commands that cannot run.
var (
	SkillNotYours = Phrase{
		"Only admins may change skills. To request one, ask me in plain words: \"@weft install the skills from <link>\".",
		"只有管理员可以更改技能。如需申请，直接对我说：“@weft 从 <链接> 安装技能”。"}
	SkillBadFlag = Phrase{
		"There is no option %s. Usage: %s",
		"没有 %s 这个选项。用法：%s"}
	SkillFlagNeedsValue = Phrase{
		"%s needs a value after it.",
		"%s 后面需要一个值。"}
	SkillBadPage = Phrase{
		"--page takes a number from 1 to %d.",
		"--page 应为 1 到 %d 之间的数字。"}
	SkillInterrupted = Phrase{
		"I was interrupted, and cannot tell whether that change was made. Check with `/skill show` before trying again.",
		"操作被中断，无法确定更改是否已生效。重试前请先用 `/skill show` 确认。"}
	SkillRemoveMany = Phrase{
		"That would delete %d skills for good: %s. Add --yes to go ahead.",
		"这将永久删除 %d 个技能：%s。确认请加上 --yes。"}
	SkillNothingToEdit = Phrase{
		"Say what to change with --name, --description, --body or --file.",
		"请用 --name、--description、--body 或 --file 指定要修改的内容。"}
	SkillFileAtTerminal = Phrase{
		"--file is for the command line. Here, attach the file to a message that mentions me with this command.",
		"--file 仅用于命令行。在这里，请提及我并发送此命令，同时附上文件。"}
	SkillFileUnreadable = Phrase{
		"Slack would not give me the file (%v); weft needs the files:read scope",
		"无法从 Slack 获取该文件（%v）；weft 需要 files:read 权限"}
	SkillSomeFailed = Phrase{"%d failed", "%d 项失败"}
)

// Progress and reports of installs and updates.
var (
	SkillFetching = Phrase{"Fetching %s…", "正在获取 %s…"}
	SkillProgress = Phrase{
		"Skill %d of %d from %s…",
		"正在处理第 %d/%d 个技能（%s）…"}
	SkillTotals = Phrase{
		"%d installed, %d updated, %d skipped, %d failed",
		"已安装 %d 个，更新 %d 个，跳过 %d 个，失败 %d 个"}
	SkillPreviewTotals = Phrase{
		"Preview: %d to install, %d to update, %d skipped, %d failed",
		"预览：将安装 %d 个，更新 %d 个，跳过 %d 个，失败 %d 个"}
	SkillFrom     = Phrase{"From %s", "来源：%s"}
	SkillAtCommit = Phrase{"%s at %s", "%s（%s）"}
	SkillRepeats  = Phrase{"Repeated links dropped: %d", "已移除 %d 个重复链接"}
	SkillDropped  = Phrase{
		"Symbolic links and unsafe paths left out: %d",
		"已略过 %d 个符号链接或不安全的路径"}
	SkillWithScripts = Phrase{
		"With scripts, which I can read but never run: %s",
		"含有脚本（我只会阅读，不会执行）：%s"}
	SkillMore            = Phrase{"and %d more", "另有 %d 项"}
	SkillWholeReport     = Phrase{"The whole list is in %s.", "完整列表见 %s。"}
	SkillWholeReportSent = Phrase{
		"I sent you the whole list as %s.",
		"完整列表已通过私信发给你（%s）。"}
	SkillTitleInstalled = Phrase{"Installed", "已安装"}
	SkillTitleUpdated   = Phrase{"Updated", "已更新"}
	SkillTitleToInstall = Phrase{"To install", "将安装"}
	SkillTitleToUpdate  = Phrase{"To update", "将更新"}
	SkillTitleSkipped   = Phrase{"Skipped", "已跳过"}
	SkillTitleFailed    = Phrase{"Failed", "失败"}
	SkillTitleLeftOut   = Phrase{"Left out", "未能加载"}
	SkillInstallButton  = Phrase{"Install", "安装"}
)

// What the other skill commands say.
var (
	SkillCount = Phrase{"Skills: %d", "共 %d 个技能"}
	SkillPage  = Phrase{
		"Skills: %d. This is page %d of %d; add --page N for another, or use skill search.",
		"共 %d 个技能，这是第 %d/%d 页。用 --page N 翻页，或用 skill search 搜索。"}
	SkillHomeHint = Phrase{
		"`/skill search <words>` finds one, and `/skill install <link>` adds more.",
		"用 `/skill search <关键词>` 查找技能，用 `/skill install <链接>` 安装更多。"}
	SkillNoneFound  = Phrase{"No skill matches that.", "没有匹配的技能。"}
	SkillEnabled    = Phrase{"Enabled %s.", "已启用 %s。"}
	SkillDisabled   = Phrase{"Disabled %s.", "已停用 %s。"}
	SkillRemoved    = Phrase{"Removed %s.", "已删除 %s。"}
	SkillRolledBack = Phrase{
		"Restored the previous version of %s. Another rollback undoes this.",
		"已将 %s 恢复到上一个版本。再次回滚即可撤销。"}
	SkillCreated       = Phrase{"Created %s.", "已创建 %s。"}
	SkillSaved         = Phrase{"Saved %s.", "已保存 %s。"}
	SkillReloaded      = Phrase{"Reloaded. Skills: %d", "已重新加载，共 %d 个技能"}
	SkillMarkBuiltin   = Phrase{"built-in", "内置"}
	SkillMarkLocal     = Phrase{"CONFIG_DIR", "CONFIG_DIR"}
	SkillMarkCreated   = Phrase{"written here", "在此创建"}
	SkillMarkRules     = Phrase{"weft's own rules", "weft 自身的规则"}
	SkillMarkManual    = Phrase{"only when named", "仅在点名时使用"}
	SkillMarkPinned    = Phrase{"pinned", "已固定"}
	SkillMarkEdited    = Phrase{"edited", "已编辑"}
	SkillMarkScripts   = Phrase{"scripts", "含脚本"}
	SkillMarkDisabled  = Phrase{"disabled", "已停用"}
	SkillFactSource    = Phrase{"- Source: %s", "- 来源：%s"}
	SkillFactCommit    = Phrase{"- Commit: %s", "- 提交：%s"}
	SkillFactInstalled = Phrase{
		"- Saved by %s on %s, content %s",
		"- 由 %s 于 %s 保存，内容哈希 %s"}
	SkillFactPrevious = Phrase{
		"- Previous version: %s, content %s",
		"- 上一版本：%s，内容哈希 %s"}
	SkillFactFiles = Phrase{"- Files: %s", "- 文件：%s"}
)

// The form for writing a skill.
var (
	SkillOpenForm      = Phrase{"Open the form with this button.", "请点击按钮打开表单。"}
	SkillFormNotOpened = Phrase{
		"Slack did not open the form (%v). Click again.",
		"Slack 未能打开表单（%v），请再点一次。"}
	SkillTooLongForForm = Phrase{
		"%s is too long for a form. Attach its new text as a file to a message that mentions me with this command.",
		"%s 太长，无法在表单中编辑。请提及我并发送此命令，同时附上新的正文文件。"}
	SkillFormCreate          = Phrase{"New skill", "新建技能"}
	SkillFormEdit            = Phrase{"Edit skill", "编辑技能"}
	SkillFormSave            = Phrase{"Save", "保存"}
	SkillFormName            = Phrase{"Name", "名称"}
	SkillFormDescription     = Phrase{"Description", "描述"}
	SkillFormDescriptionHint = Phrase{
		"What it does and when to use it. I choose skills by this alone.",
		"说明它做什么、何时使用。我只根据描述来选择技能。"}
	SkillFormBody = Phrase{"Instructions", "正文"}
	SkillFormMore = Phrase{"Part %d", "第 %d 部分"}
)
