// Package docs embeds the manual, from which the qa expert answers.
package docs

import "embed"

// Manual holds the pages.
//
//go:embed *.md
var Manual embed.FS
