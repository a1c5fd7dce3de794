package words

// Why a link gave no files. Each follows the link and a colon.
var (
	LinkUnreadable = Phrase{
		"not a link to a repository, a folder in one, an archive or a Markdown file",
		"这不是仓库、仓库文件夹、压缩包或 Markdown 文件的链接"}
	LinkHasPassword = Phrase{
		"a link must not hold a user name or password; tokens belong in weft's settings",
		"链接中不能包含用户名或密码；令牌应放在 weft 的设置中"}
	LinkNotHTTPS = Phrase{
		"the link to %s is not HTTPS",
		"指向 %s 的链接不是 HTTPS"}
	LinkUntrusted = Phrase{
		"%s is not in TRUSTED_DOMAINS",
		"%s 不在 TRUSTED_DOMAINS 中"}
	FetchNotFound = Phrase{
		"not found",
		"未找到"}
	FetchNoRepository = Phrase{
		"no such repository",
		"没有这个仓库"}
	FetchNoRef = Phrase{
		"no such repository, branch or tag",
		"没有这个仓库、分支或标签"}
	FetchMaybePrivate = Phrase{
		"not found: %v, or it is private and needs %s",
		"未找到：%v，或者它是私有仓库，需要设置 %s"}
	FetchHiddenFromToken = Phrase{
		"not found: %v, or it is private and weft's token may not read it",
		"未找到：%v，或者它是 weft 的令牌无权读取的私有仓库"}
	FetchMaybeForAdmins = Phrase{
		"not found: %v, or it is private, and an admin must ask for it",
		"未找到：%v，或者它是私有仓库，须由管理员发起请求"}
	FetchPrivateForAdmins = Phrase{
		"it is private, so an admin must ask for it",
		"它是私有的，须由管理员发起请求"}
	FetchRefIsNoSkill = Phrase{
		"%v. If you meant a skill, give just the repository and add --only %s",
		"%v。如果指的是某个技能，请只写仓库并加上 --only %s"}
	FetchPrivate = Phrase{
		"it is private, and weft has no token for it",
		"它是私有的，而 weft 没有相应的令牌"}
	FetchTokenRefused = Phrase{
		"%s refused weft's token, which may have expired",
		"%s 拒绝了 weft 的令牌，令牌可能已过期"}
	FetchRateLimited = Phrase{
		"rate-limited by %s; try again in %d min",
		"被 %s 限流，请在 %d 分钟后重试"}
	FetchAmbiguous = Phrase{
		"a branch and a tag have that name; link to the commit",
		"有同名的分支和标签，请链接到具体的提交"}
	FetchFailed = Phrase{
		"the download from %s failed: %v",
		"从 %s 下载失败：%v"}
	FetchCut = Phrase{
		"the host stopped sending before the end",
		"对方在传输完成前中断了连接"}
	FetchTimeout = Phrase{
		"the download took over %v (INSTALL_FETCH_TIMEOUT)",
		"下载时间超过了 %v（INSTALL_FETCH_TIMEOUT）"}
	FetchLoop = Phrase{
		"it redirects more than %d times",
		"重定向超过了 %d 次"}
	FetchRedirected = Phrase{
		"it redirects elsewhere, and %v",
		"它重定向到了别处，而%v"}
	FetchChanged = Phrase{
		"it has changed since the preview; preview it again",
		"内容在预览之后发生了变化，请重新预览"}
	ArchiveTooLarge = Phrase{
		"it is over the download limit of %d MB (INSTALL_MAX_ARCHIVE_MB)",
		"超过了 %d MB 的下载上限（INSTALL_MAX_ARCHIVE_MB）"}
	ArchiveUnpacksTooLarge = Phrase{
		"it unpacks to over the limit of %d MB (five times INSTALL_MAX_ARCHIVE_MB)",
		"解压后超过了 %d MB 的上限（INSTALL_MAX_ARCHIVE_MB 的五倍）"}
	ArchiveTooManyFiles = Phrase{
		"it is over the limit of %d files",
		"超过了 %d 个文件的上限"}
	ArchiveDamaged = Phrase{
		"the archive is damaged or incomplete (%v)",
		"压缩包已损坏或不完整（%v）"}
	ArchiveIsPage = Phrase{
		"it gives a web page, not a file; it may be private",
		"得到的是网页而不是文件，它可能是私有的"}
	ArchiveUnknown = Phrase{
		"it is not a zip, tar, tar.gz or Markdown file",
		"它不是 zip、tar、tar.gz 或 Markdown 文件"}
)
