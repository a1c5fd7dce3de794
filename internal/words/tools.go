package words

// Why a tool is not available, and how to enable it.
var (
	ToolNeedsSetting = Phrase{"%s is off: set %s and restart weft to enable it", "%s 未启用：设置 %s 并重启 weft 即可启用"}
	ToolUnknown      = Phrase{"there is no tool or group named %s; the groups are metrics, alerts, logs, inspection, host, commands and mcp:<server>", "没有名为 %s 的工具或工具组；工具组有 metrics、alerts、logs、inspection、host、commands 和 mcp:<服务器>"}
	ToolNoCommands   = Phrase{"commands are off: declare some in CONFIG_DIR/commands.yaml, or write `enable: [docker, kubectl]` there", "命令未启用：请在 CONFIG_DIR/commands.yaml 中声明命令，或写入 `enable: [docker, kubectl]`"}
	ToolNoServer     = Phrase{"there is no MCP server named %s: add it to CONFIG_DIR/mcp.json", "没有名为 %s 的 MCP 服务器：请把它加入 CONFIG_DIR/mcp.json"}
	ToolServerDown   = Phrase{"the MCP server %s is not available: %s", "MCP 服务器 %s 不可用：%s"}
	ToolFileWrong    = Phrase{"%s is ignored until it is fixed: %s", "%s 有误，修正前不会生效：%s"}
)
