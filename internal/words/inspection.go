package words

// The frame of an inspection report.
var (
	GradeOK       = Phrase{"OK", "正常"}
	GradeWarning  = Phrase{"Warning", "警告"}
	GradeCritical = Phrase{"Critical", "严重"}
	GradeNoData   = Phrase{"No data", "无数据"}
	VerdictPart   = Phrase{"%s: %s.", "%s：%s。"}
	VerdictComma  = Phrase{", ", "、"}

	ReportTitle   = Phrase{"Service inspection", "服务巡检报告"}
	ReportWindow  = Phrase{"%s to %s UTC, compared with the %s before", "%s 至 %s（UTC），对比此前的 %s"}
	ReportBefore  = Phrase{"before: %s%s", "此前：%s%s"}
	ReportChart   = Phrase{"%s. The right half is the inspected window; times are UTC.", "%s。右半部分为巡检时段，时间为 UTC。"}
	ReportQueries = Phrase{"The queries behind this report", "本报告使用的查询"}
	ReportFooter  = Phrase{"weft computed every figure and grade here from the queries below; no model wrote any of it. “No data” means not checked, not healthy.", "所有数值和结论均由 weft 根据下列查询计算得出，并非模型生成。“无数据”表示未能检查，不代表健康。"}

	TileRequests = Phrase{"Requests", "请求数"}
	TileErrors   = Phrase{"Error rate", "错误率"}
	TileMean     = Phrase{"Mean latency", "平均延迟"}
	TileP95      = Phrase{"95th percentile", "P95 延迟"}
	UnitRequests = Phrase{"Requests a second", "每秒请求数"}
	UnitErrors   = Phrase{"Failed requests, in percent", "失败请求占比（%%）"}
	UnitLatency  = Phrase{"Latency in milliseconds", "延迟（毫秒）"}

	CheckTraffic   = Phrase{"Traffic", "流量"}
	CheckErrors    = Phrase{"Errors", "错误"}
	CheckLatency   = Phrase{"Latency", "延迟"}
	CheckInstances = Phrase{"Instances", "实例"}
	CheckResources = Phrase{"Resources", "资源"}
	CheckLogs      = Phrase{"Logs", "日志"}
	CheckAlerts    = Phrase{"Alerts", "告警"}
	CheckFailed    = Phrase{"The check could not finish: %s.", "检查未能完成：%s。"}
)

// What an inspection's checks find.
var (
	FoundNoRequestMetrics = Phrase{"The service has no request metrics that weft knows.", "该服务没有 weft 能识别的请求指标。"}
	FoundNoRequests       = Phrase{"No requests were recorded in the window.", "该时段没有请求记录。"}
	FoundTraffic          = Phrase{"%s requests (%s a second); %s before.", "共 %s 次请求（每秒 %s 次），此前为 %s 次。"}
	FoundTrafficGone      = Phrase{"No requests were recorded, after %s in the previous window.", "没有请求记录，而上一时段有 %s 次。"}
	FoundTrafficFell      = Phrase{"That is a fall of %s%%.", "下降了 %s%%。"}
	FoundTrafficRose      = Phrase{"That is %s times as many.", "是此前的 %s 倍。"}
	FoundTrafficStopped   = Phrase{"None has been recorded since about %s.", "约从 %s 起不再有请求记录。"}
	FoundNoOutcomes       = Phrase{"The request metrics have no status label, so failures cannot be counted.", "请求指标没有状态标签，无法统计失败数。"}
	FoundErrors           = Phrase{"%s%% of requests failed (%s); %s%% before. The threshold is %s%%.", "%s%% 的请求失败（%s 次），此前为 %s%%。阈值为 %s%%。"}
	FoundErrorSpike       = Phrase{"Failures spiked to %s%% at %s.", "错误率一度飙升至 %s%%（%s）。"}
	FoundErrorsRose       = Phrase{"The rate has at least tripled.", "错误率至少是此前的三倍。"}
	FoundNoDurations      = Phrase{"The request metrics record no durations.", "请求指标没有记录耗时。"}
	FoundLatency          = Phrase{"Mean %s ms and p95 %s ms; %s ms and %s ms before. The threshold for p95 is %s ms.", "平均 %s 毫秒，P95 %s 毫秒；此前分别为 %s 和 %s 毫秒。P95 的阈值为 %s 毫秒。"}
	FoundLatencyRose      = Phrase{"The mean is %s times what it was. Twice is a warning, and ten times is critical.", "平均延迟是此前的 %s 倍。达到 2 倍为警告，10 倍为严重。"}
	FoundLatencySpike     = Phrase{"The mean spiked to %s ms at %s.", "平均延迟一度飙升至 %s 毫秒（%s）。"}
	FoundNoInstances      = Phrase{"Prometheus scrapes no target that belongs to the service.", "Prometheus 没有抓取属于该服务的目标。"}
	FoundInstances        = Phrase{"%d of %d up at the window's end; %d at its start.", "时段结束时 %d/%d 个实例在线，开始时有 %d 个。"}
	FoundRestarts         = Phrase{"Restarts: %s.", "重启 %s 次。"}
	FoundNoResources      = Phrase{"The service exports no process memory or CPU metrics.", "该服务没有进程内存或 CPU 指标。"}
	FoundMemory           = Phrase{"The largest instance peaked at %s MiB; %s MiB before.", "单实例内存峰值 %s MiB，此前为 %s MiB。"}
	FoundCPU              = Phrase{"The busiest instance used %s CPU cores; %s before.", "最繁忙的实例使用 %s 个 CPU 核心，此前为 %s 个。"}
	FoundNoLoki           = Phrase{"Logs were not read, because LOKI_URL is not set.", "未设置 LOKI_URL，因此没有读取日志。"}
	FoundNoLogs           = Phrase{"No lines were read for %s.", "没有读到 %s 的日志。"}
	FoundLogs             = Phrase{"Lines that mention an error: %s; %s before.", "含错误的日志 %s 行，此前为 %s 行。"}
	FoundLogsFatal        = Phrase{"Some lines tell of a crash, a deadlock or a lack of memory.", "部分日志提到崩溃、死锁或内存不足。"}
	FoundNoAlerts         = Phrase{"No alert with a label that names the service fired.", "没有标签指向该服务的告警。"}
	FoundAlerts           = Phrase{"Alerts that name the service: %d.", "有 %d 条告警指向该服务。"}
)
