package coauthor

import (
	"bytes"
	"context"

	"github.com/weft/weft/bot"
	"github.com/weft/weft/internal/extract"
)

func readFile(ctx context.Context, b *bot.Bot, f bot.File) (string, error) {
	info, _, _, err := b.Slack.GetFileInfoContext(ctx, f.ID, 0, 0)
	if err != nil {
		return "", err
	}
	var data bytes.Buffer
	if err := b.Slack.GetFileContext(ctx, info.URLPrivateDownload, &data); err != nil {
		return "", err
	}
	return extract.Text(f.Name, data.Bytes())
}
