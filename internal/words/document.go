package words

// The names of a document's stages and of its sections' states.
var (
	DocContext    = Phrase{"Context", "收集背景"}
	DocRefinement = Phrase{"Refinement", "逐节打磨"}
	DocTesting    = Phrase{"Reader test", "读者测试"}
	DocDone       = Phrase{"Done", "已完成"}

	DocEmpty       = Phrase{"empty", "空白"}
	DocPlaceholder = Phrase{"has gaps", "待补充"}
	DocDrafted     = Phrase{"drafted", "已起草"}
	DocAgreed      = Phrase{"agreed", "已确认"}

	DocIntroduction = Phrase{"Introduction", "引言"}
)

// What is left of a stage's work.
var (
	DocLacksKind        = Phrase{"what kind of document this is", "文档类型"}
	DocLacksReaders     = Phrase{"who will read it", "读者是谁"}
	DocLacksPurpose     = Phrase{"what it should achieve", "文档目的"}
	DocLacksConstraints = Phrase{"its constraints", "约束条件"}
	DocLacksDecision    = Phrase{"a decision on “%s”", "关于“%s”的决定"}
	DocLacksSections    = Phrase{"work on %s", "尚未写完：%s"}
	DocLacksTest        = Phrase{"a reader test of the present text", "对当前内容的读者测试"}
	DocLacksSignOff     = Phrase{"sign-off on %s", "尚未确认：%s"}
)

// Problems with a document.
var (
	DocBadTitle = Phrase{
		"A title needs 1 to %d characters.",
		"标题需要 1 到 %d 个字符。"}
	DocSectionGone = Phrase{
		"That section is no longer in the outline.",
		"这一节已不在大纲中。"}
	DocNoSection = Phrase{
		"There is no section “%s”. The sections are: %s.",
		"没有“%s”这一节。现有章节：%s。"}
	DocWhichSection = Phrase{
		"“%s” could mean %s. Please use its number.",
		"“%s”可能指 %s。请使用编号。"}
	DocSectionCount = Phrase{
		"A document has 1 to %d sections.",
		"一篇文档可以有 1 到 %d 节。"}
	DocSectionHasText = Phrase{
		"“%s” cannot be removed while it has text or fields.",
		"“%s”还有内容或字段，不能移除。"}
	DocStaleApproval = Phrase{
		"“%s” has changed since that version, so I recorded no sign-off. Please read it again.",
		"“%s”在那之后又有改动，所以没有记录确认。请重新阅读。"}
	DocNotDrafted = Phrase{
		"“%s” is not ready for sign-off (%s).",
		"“%s”还不能确认（%s）。"}
	DocNothingToUndo = Phrase{
		"There is nothing to undo.",
		"没有可以撤销的改动。"}
	DocNoRevision = Phrase{
		"There is no revision r%d.",
		"没有 r%d 这个版本。"}
	DocTooLong = Phrase{
		"“%s” is too long: a section holds %d kB and a document %d kB.",
		"“%s”太长：每节最多 %d kB，整篇最多 %d kB。"}
	DocTooDeep = Phrase{
		"“%s” has quotes, lists or brackets nested too deeply to read.",
		"“%s”中的引用、列表或括号嵌套过深，无法读取。"}
	DocEmptyFile = Phrase{
		"%s has no text to start from.",
		"%s 中没有可用的文字。"}
	DocNoTemplate = Phrase{
		"There is no template “%s”. The templates are: %s.",
		"没有“%s”这个模板。现有模板：%s。"}
	DocNoPoint = Phrase{
		"There is no point %d, so I changed nothing. The open points are %s.",
		"没有第 %d 条，所以未做任何改动。可选的要点是 %s。"}
	DocListClosed = Phrase{
		"That choice came after its section was drafted, so I changed nothing. Tell me in words what to add or cut.",
		"这个选择到达时，对应的章节已经起草完毕，所以未做任何改动。请直接告诉我要增删什么。"}
	DocCombineAcross = Phrase{
		"Points %d and %d belong to different lists, so I changed nothing.",
		"第 %d 条和第 %d 条不在同一个列表中，所以未做任何改动。"}
)

// What an export says about itself.
var (
	DocSignOffs  = Phrase{"Sign-off", "确认记录"}
	DocColumns   = Phrase{"| Section | Owner | State | Signed off by |", "| 章节 | 负责人 | 状态 | 确认人 |"}
	DocNoFormat  = Phrase{"I cannot export “%s”. The formats are md, html, docx and, for a deployment, k8s.", "无法导出“%s”。支持 md、html、docx，部署文档还支持 k8s。"}
	DocNoModules = Phrase{"Only a document made from the `deployment` template has manifests.", "只有使用 `deployment` 模板的文档才能导出清单。"}
)

// Problems with the fields of a deployment.
var (
	KubeNoModule = Phrase{
		"There is no module “%s”. The modules are: %s.",
		"没有“%s”这个模块。现有模块：%s。"}
	KubeUnreadable = Phrase{
		"I cannot read the YAML fields of `%s`: %s",
		"无法读取 `%s` 的 YAML 字段：%s"}
	KubeTwoDocuments = Phrase{
		"The YAML fields of `%s` are split by a `---` line. Remove that line.",
		"`%s` 的 YAML 字段被一行 `---` 分开了，请删除这一行。"}
	KubeBadValue = Phrase{
		"`%s` is not valid. It should look like: %s",
		"`%s` 的值无效，应类似于：%s"}
	KubeOverLimit = Phrase{
		"The request %s is above its limit %s.",
		"请求值 %s 超过了上限 %s。"}
	KubeSecretValue = Phrase{
		"`%[1]s` looks like a secret, and a document holds only references. List it under `secrets` alone, as `%[1]s: secret-name/key`.",
		"`%[1]s` 看起来是密钥，而文档只保存引用。请只在 `secrets` 下写成 `%[1]s: secret-name/key`。"}
	KubeVolumeTwice = Phrase{
		"The volume `%s` repeats the name or path of another.",
		"卷 `%s` 的名称或路径与其他卷重复。"}
	KubeBadRollout = Phrase{
		"`max_surge` and `max_unavailable` belong to RollingUpdate only, and cannot both be 0.",
		"`max_surge` 和 `max_unavailable` 只适用于 RollingUpdate，且不能同时为 0。"}
	KubeIncomplete = Phrase{
		"The manifests still need: %s.",
		"生成清单还缺少：%s。"}
	KubeProbeNeedsPort = Phrase{
		"The health checks need a port, but `port` is 0. Set one, or set both checks to `none`.",
		"健康检查需要端口，但 `port` 为 0。请设置端口，或把两项检查都设为 `none`。"}
)
