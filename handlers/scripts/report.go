package scripts

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/weft/weft/internal/agent"
	"github.com/weft/weft/internal/sandbox"
	"github.com/weft/weft/internal/text"
)

// maxNamed is how many files a note names.
const maxNamed = 30

// report says what a run did. What the script printed is fenced, so that it cannot pass for one of the notes.
func report(job sandbox.Job, result sandbox.Result, notes []string) agent.Result {
	ending := fmt.Sprintf("Exit status %d.", result.Status)
	if result.Limit != "" {
		ending += " The script hit the " + result.Limit + "."
	}
	output := strings.TrimRight(strings.ToValidUTF8(result.Output, "\uFFFD"), "\n")
	lines := []string{ending + " It printed nothing."}
	if output != "" {
		lines = []string{ending + " It printed:", text.Code(output)}
	}
	if result.MemoryLimit != "" {
		lines = append(lines, "If the script itself was refused memory, that was the "+result.MemoryLimit+".")
	}
	if strings.Contains(output, "Read-only file system") || strings.Contains(output, "Permission denied") {
		lines = append(lines, "Only the working folder and $TMPDIR can be written. A skill's script can be edited to use them.")
	}

	changed := slices.Clone(result.Changed)
	slices.SortFunc(changed, func(a, b sandbox.File) int { return cmp.Compare(a.Path, b.Path) })
	files, attachNotes := attachments(job, result)
	images, pictureNotes := pictures(changed)
	lines = slices.Concat(lines, changeNote(changed), note("Removed", result.Removed), notes, attachNotes, pictureNotes)

	return agent.Result{
		Text: strings.Join(lines, "\n"), Files: files, Images: images,
		Evidence: strings.TrimSpace(strings.TrimSpace(job.Script) + "\n\n# " + ending + "\n" + output),
	}
}

func changeNote(changed []sandbox.File) []string {
	items := make([]string, len(changed))
	for i, file := range changed {
		items[i] = fmt.Sprintf("%q (%d bytes)", file.Path, len(file.Data))
	}
	return listLine("Written", items)
}

// note returns a line that names the paths after a label, or no line if there are none.
func note(label string, paths []string) []string {
	items := make([]string, len(paths))
	for i, path := range paths {
		items[i] = strconv.Quote(path)
	}
	return listLine(label, items)
}

func listLine(label string, items []string) []string {
	if len(items) == 0 {
		return nil
	}
	if more := len(items) - maxNamed; more > 0 {
		items = append(items[:maxNamed], fmt.Sprintf("and %d more", more))
	}
	return []string{label + ": " + strings.Join(items, ", ")}
}
