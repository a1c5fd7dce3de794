package words

// Reading and finding skills.
var (
	SkillMainTooLarge = Phrase{
		"its SKILL.md is over the limit of %d KB",
		"SKILL.md 超过了 %d KB 的上限"}
	SkillNotText = Phrase{
		"its SKILL.md is not UTF-8 text",
		"SKILL.md 不是 UTF-8 文本"}
	SkillEmpty = Phrase{
		"it has neither a description nor instructions",
		"既没有描述，也没有正文"}
	SkillNameless = Phrase{
		"it needs a name with a letter or digit in it",
		"名称中至少要有一个文字或数字"}
	SkillNoMain = Phrase{
		"the folder has no SKILL.md",
		"文件夹中没有 SKILL.md"}
	SkillNeedsFolder = Phrase{
		"it needs a folder of its own: skills/<name>/SKILL.md",
		"需要放在单独的文件夹中：skills/<名称>/SKILL.md"}
	SkillNameTaken = Phrase{
		"There is already a skill named %s.",
		"已经有名为 %s 的技能。"}
	SkillUnknown = Phrase{
		"There is no skill named %q.",
		"没有名为 %q 的技能。"}
	SkillUnknownSimilar = Phrase{
		"There is no skill named %q. Similar: %s.",
		"没有名为 %q 的技能。相近的有：%s。"}
	SkillGone = Phrase{
		"The skill %s has just been changed or removed.",
		"技能 %s 刚刚被修改或删除。"}
)

// Changing skills.
var (
	SkillTooLarge = Phrase{
		"it is over the limit of %d MB for one skill",
		"超过了单个技能 %d MB 的上限"}
	SkillTooManyFiles = Phrase{
		"it is over the limit of %d files for one skill",
		"超过了单个技能 %d 个文件的上限"}
	SkillQuotaCount = Phrase{
		"the limit of %d installed skills is reached (SKILL_MAX_COUNT); remove some first",
		"已达到 %d 个技能的上限（SKILL_MAX_COUNT），请先删除一些"}
	SkillQuotaBytes = Phrase{
		"the %d MB for installed skills are full (SKILL_QUOTA_MB); remove some first",
		"技能的 %d MB 空间已用完（SKILL_QUOTA_MB），请先删除一些"}
	SkillNotSaved = Phrase{
		"The skill was not saved: %v.",
		"技能未保存：%v。"}
	SkillIsRules = Phrase{
		"%s holds weft's own rules, so it is always on. A skill of that name in CONFIG_DIR replaces it.",
		"%s 是 weft 自身的规则，始终启用。可以在 CONFIG_DIR 中用同名技能替换它。"}
	SkillNotInstalled = Phrase{
		"%s is built in or comes from CONFIG_DIR, so it can only be enabled or disabled here.",
		"%s 是内置技能或来自 CONFIG_DIR，在这里只能启用或停用。"}
	SkillNoPrevious = Phrase{
		"%s has no earlier version.",
		"%s 没有更早的版本。"}
	SkillEditedMeanwhile = Phrase{
		"Someone changed %s while you were editing. Copy your text and open it again.",
		"你编辑期间有人修改了 %s。请复制你的文字后重新打开。"}
	SkillWrittenHere = Phrase{
		"this workspace",
		"本工作区"}
)

// Requests to install that cannot start.
var (
	InstallNoLinks = Phrase{
		"Give me a link to a repository, a folder in one, an archive or a SKILL.md.",
		"请提供仓库、仓库中的文件夹、压缩包或 SKILL.md 的链接。"}
	InstallTooManyLinks = Phrase{
		"That is over the limit of %d links at once.",
		"一次最多 %d 个链接。"}
	InstallBadConflict = Phrase{
		"--on-conflict takes overwrite, rename or skip, not %q.",
		"--on-conflict 只能是 overwrite、rename 或 skip，不能是 %q。"}
	InstallBadPattern = Phrase{
		"%q is not a pattern. Use a name, with * for any text.",
		"%q 不是有效的模式。请使用名称，可用 * 代表任意文字。"}
	InstallNameForMany = Phrase{
		"--name renames a single skill, and there are several; pick one with --only",
		"--name 只能重命名单个技能，而这里有多个；请用 --only 选择一个"}
)

// Why a link or skill had its outcome. Each follows a name and a colon.
var (
	InstallNoSkills = Phrase{
		"no skills here: I found no SKILL.md",
		"这里没有技能：未找到 SKILL.md"}
	InstallTooManySkills = Phrase{
		"it is over the limit of %d skills at once; link to a folder in it, or use --only",
		"超过了一次 %d 个技能的上限；请链接到其中的文件夹，或使用 --only"}
	InstallNoPath = Phrase{
		"not found: there is no %s in it",
		"未找到：其中没有 %s"}
	InstallNotMarkdown = Phrase{
		"that file is not Markdown; link to the skill's folder or its SKILL.md",
		"该文件不是 Markdown；请链接到技能的文件夹或 SKILL.md"}
	InstallNoMatch = Phrase{
		"none of its %d skills matches --only",
		"其中的 %d 个技能都不符合 --only"}
	InstallPatternUnused = Phrase{
		"no skill matches this part of --only",
		"没有技能符合 --only 中的这一项"}
	InstallLoneFile = Phrase{
		"from this file alone; if the skill has other files, install its folder or an archive",
		"仅包含这一个文件；如果该技能还有其他文件，请安装其文件夹或压缩包"}
	InstallNested = Phrase{
		"among another skill's files; link to it directly to install it on its own",
		"属于另一个技能的文件；如需单独安装，请直接链接到它"}
	InstallUnchanged = Phrase{
		"already up to date",
		"已是最新"}
	InstallPrefixed = Phrase{
		"%s is the name of a built-in or configured skill",
		"%s 已是内置或配置技能的名称"}
	InstallRenamed = Phrase{
		"renamed, because the name %s is taken",
		"名称 %s 已被占用，已重命名"}
	InstallReplaced = Phrase{
		"replaces the one from %v",
		"替换了来自 %v 的同名技能"}
	InstallConflict = Phrase{
		"a skill of that name came from %v; use --on-conflict overwrite or rename",
		"已有来自 %v 的同名技能；请使用 --on-conflict overwrite 或 rename"}
	InstallRepeatedSame = Phrase{
		"repeated name with the same content; kept the first",
		"名称重复且内容相同，保留了第一个"}
	InstallRepeated = Phrase{
		"repeated name at %s; kept the first (--on-conflict rename keeps both)",
		"%s 中的名称重复，保留了第一个（--on-conflict rename 可两个都保留）"}
	InstallRepeatedReplaced = Phrase{
		"repeated name; the one at %s replaces the first",
		"名称重复，%s 中的技能替换了第一个"}
	UpdatePinned = Phrase{
		"pinned; install it from a branch to follow that",
		"已固定版本；从分支重新安装即可跟随更新"}
	UpdateEdited = Phrase{
		"edited here; install it with --on-conflict overwrite to drop the edits",
		"已在此处编辑过；如要放弃修改，请用 --on-conflict overwrite 重新安装"}
	UpdateNoLink = Phrase{
		"not installed from a link, so there is nothing to fetch",
		"不是从链接安装的，无法获取更新"}
	UpdateGone = Phrase{
		"no longer at its source; kept as it is",
		"来源中已没有该技能，保持原样"}
)
