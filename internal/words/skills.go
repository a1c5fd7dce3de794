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
