package words

// Channel notes.
var (
	HelpNotes       = Phrase{"List what I remember about this channel.", "列出我为这个频道记住的内容。"}
	HelpNotesDelete = Phrase{"Delete one of this channel's notes.", "删除这个频道的一条笔记。"}

	NoteProposal = Phrase{"Remember this for later threads in this channel?\n%s", "要为这个频道之后的对话记住这条吗？\n%s"}
	NoteButton   = Phrase{"Remember", "记住"}
	NoteSaved    = Phrase{"Saved as note %d. `/weft notes` lists this channel's notes.", "已保存为笔记 %d。用 `/weft notes` 可查看这个频道的笔记。"}
	NoteDeleted  = Phrase{"Note %d is deleted.", "笔记 %d 已删除。"}
	NoSuchNote   = Phrase{"This channel has no note %d. `/weft notes` lists them.", "这个频道没有笔记 %d。用 `/weft notes` 可查看列表。"}
	NotesNone    = Phrase{"This channel has no notes. To add one, ask me to remember something.", "这个频道还没有笔记。让我记住某件事即可添加。"}
	NotesList    = Phrase{"This channel's notes:\n%s\n`/weft notes delete <number>` removes one.", "这个频道的笔记：\n%s\n用 `/weft notes delete <编号>` 可删除。"}
	NotesFull    = Phrase{
		"This channel already has %d notes, which is the most I keep. Delete one with `/weft notes delete <number>` and ask again.",
		"这个频道已有 %d 条笔记，达到了上限。请用 `/weft notes delete <编号>` 删除一条后再试。"}
)
