package redact

import (
	"iter"
	"slices"
	"strings"
	"unicode"
)

const (
	maxNameBytes = 100
	// maxPairGap is how far apart the two fields of a name and value pair may be, indentation included.
	maxPairGap = 120
)

// statusWords start a message about a secret, or stand where there is none.
var statusWords = strings.Fields(`not no none null nil true false yes undefined unset empty missing invalid expired
	required is was must does failed unable cannot could error unknown unauthorized forbidden denied incorrect wrong
	too string optional enabled disabled authentication permission access`)

// A field is a name with a value, as in NAME=value, name: value or "name": "value".
type field struct {
	text       string // all of it, which the offsets are into
	name       string
	nameStart  int
	start, end int // of the value, without its quotes
	quoted     bool
	spaced     bool // a colon and a space follow the name, as in a sentence or in YAML
}

func (f field) value() string { return f.text[f.start:f.end] }

// hideValues hides the values of secret names, also where name and value are
// two fields, as they are in a Kubernetes container's env.
func hideValues(text string) string {
	var out strings.Builder
	done := 0
	hide := func(f field, k kind) {
		if start, end := f.secretPart(k); start >= done && end > start {
			out.WriteString(text[done:start] + Mark)
			done = end
		}
	}
	var previous field
	for f := range fields(text) {
		switch {
		case f.nameStart < done:
		case previous.isLabel() && f.isValue() && together(previous, f):
			hide(f, kindOf(previous.value()))
		case previous.isValue() && f.isLabel() && together(previous, f):
			hide(previous, kindOf(f.value()))
		default:
			hide(f, kindOf(f.name))
		}
		previous = f
	}
	if done == 0 {
		return text
	}
	return out.String() + text[done:]
}

func (f field) isLabel() bool {
	return slices.Contains([]string{"name", "key", "parameterkey"}, strings.ToLower(f.name))
}

func (f field) isValue() bool {
	return slices.Contains([]string{"value", "parametervalue"}, strings.ToLower(f.name))
}

// together reports whether two fields belong to one item of a list.
func together(a, b field) bool {
	if b.nameStart < a.end || b.nameStart-a.end > maxPairGap {
		return false
	}
	return !strings.ContainsAny(a.text[a.end:b.nameStart], "-{}[]")
}

// fields yields the fields of text that may matter, including those inside another's value.
func fields(text string) iter.Seq[field] {
	return func(yield func(field) bool) {
		for i := 0; i < len(text); i++ {
			if text[i] != ':' && text[i] != '=' {
				continue
			}
			f := nameBefore(text, i)
			if !f.isLabel() && !f.isValue() && kindOf(f.name) == harmless {
				continue
			}
			f.readValue(i)
			if !yield(f) {
				return
			}
			if kindOf(f.name) != harmless {
				i = max(i, f.end-1)
			}
		}
	}
}

// nameBefore returns a field with the name that ends at the separator.
func nameBefore(text string, separator int) field {
	from := max(0, separator-maxNameBytes)
	before := strings.TrimRight(text[from:separator], " \t\"'\\*")
	start := len(strings.TrimRightFunc(before, inName))
	if strings.HasSuffix(before[:start], `\`) && start < len(before) {
		start++ // the n of an escaped line end
	}
	// In an ARN such as …:secret:prod/db, the word is one of several parts.
	if text[separator] == ':' && strings.HasSuffix(before[:start], ":") && !strings.HasPrefix(text[separator:], ": ") {
		start = len(before)
	}
	return field{text: text, name: before[start:], nameStart: from + start}
}

func inName(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '_' || r == '-' || r == '.'
}

// readValue finds the value that follows the separator.
func (f *field) readValue(separator int) {
	rest := f.text[separator+1:]
	if strings.HasSuffix(f.text[:f.nameStart], "*") {
		rest = strings.TrimLeft(rest, "*") // the name is in bold, as in **Password:** value
	}
	f.spaced = f.text[separator] == ':' && strings.HasPrefix(rest, " ")
	rest = strings.TrimPrefix(rest, ">") // of =>
	// After NAME= a space means that the value is empty.
	if f.text[separator] == ':' || f.text[separator-1] == ' ' || strings.HasPrefix(f.text[separator:], "=>") {
		rest = strings.TrimLeft(rest, " \t")
	}
	if !strings.HasPrefix(rest, Mark) {
		rest = strings.TrimPrefix(rest, "[") // headers are printed as lists
	}
	escapes := len(rest) - len(strings.TrimLeft(rest, `\`))
	f.quoted = escapes < len(rest) && strings.ContainsRune("\"'`", rune(rest[escapes]))
	f.start = len(f.text) - len(rest)
	if f.quoted {
		f.start += escapes + 1
		f.end = f.start + quotedLength(rest[escapes+1:], rest[:escapes+1])
		return
	}
	ends := " \t\r\n\"',;&)]}"
	switch {
	case f.startsLine():
		ends = " \t\r\n" // in a line of its own, as env prints it, a value may hold any punctuation
	case f.text[separator] == '=' && f.isSecretVariable():
		ends = " \t\r\n\"'" // as it may in a container's Env, or after a log's timestamp
	}
	f.end = f.start + lengthUntil(rest, ends)
}

// quotedLength returns the length of text up to its closing quote, or to the end of its line.
func quotedLength(text, quote string) int {
	for i := 0; i < len(text); i++ {
		switch {
		case text[i] == '\n' || strings.HasPrefix(text[i:], quote):
			return i
		case text[i] == '\\':
			i += len(quote) // an escaped quote is as long as the quote, plus its backslash
		}
	}
	return len(text)
}

// lengthUntil returns the length of text up to one of the characters or an escaped line end or quote.
func lengthUntil(text, characters string) int {
	for i := range len(text) {
		escaped := strings.HasPrefix(text[i:], `\n`) || strings.HasPrefix(text[i:], `\"`)
		if escaped || strings.IndexByte(characters, text[i]) >= 0 {
			return i
		}
	}
	return len(text)
}

// startsLine reports whether only indentation or a list's dash comes before the name.
func (f field) startsLine() bool {
	before := strings.TrimRight(f.text[:f.nameStart], " \t-")
	before = strings.TrimSuffix(before, "export")
	return before == "" || strings.HasSuffix(before, "\n") || strings.HasSuffix(before, `\n`)
}

// isSecretVariable is true of a name such as DB_PASS, unless it is part of a query or a connection string.
func (f field) isSecretVariable() bool {
	inList := f.nameStart > 0 && strings.IndexByte("?&;,", f.text[f.nameStart-1]) >= 0
	return !inList && f.name == strings.ToUpper(f.name) && kindOf(f.name) != harmless
}

// secretPart returns the offsets of what to hide in a value of this kind. They are equal if there is nothing.
func (f field) secretPart(k kind) (start, end int) {
	switch value := f.value(); {
	case k == harmless || f.holdsNoSecret(k):
		return 0, 0
	case f.quoted:
		return f.start, f.end
	case f.spaced && strings.Trim(value, "|>+-") == "":
		return f.start, f.endOfBlock()
	case k == cookie && strings.Contains(value, "="):
		return f.start, f.start + lengthUntil(f.text[f.start:], "\r\n\"']")
	case k == password && f.spaced && f.startsLine():
		return f.start, f.start + lengthUntil(f.text[f.start:], "\r\n")
	}
	return f.start, f.end
}

// holdsNoSecret reports whether the value is a placeholder, a structure or the start of a message.
func (f field) holdsNoSecret(k kind) bool {
	value := f.value()
	word := strings.ToLower(strings.TrimRight(value, ".,:;"))
	switch {
	case value == "" || strings.HasPrefix(f.text[f.start:], Mark) || strings.HasPrefix(value, "${"):
		return true
	case k == doubtful:
		return !looksRandom(value)
	case f.quoted:
		first, _, isPhrase := strings.Cut(word, " ")
		return word == "true" || word == "false" || isPhrase && k == key && slices.Contains(statusWords, first)
	case strings.ContainsRune("<{=", rune(value[0])) || slices.Contains(statusWords, word):
		return true
	case k == password:
		return false
	}
	const longestWord, longestCount = 15, 6
	isCount := len(word) <= longestCount && strings.Trim(word, "0123456789") == ""
	isWord := len(word) <= longestWord && strings.Trim(word, "abcdefghijklmnopqrstuvwxyz") == ""
	inSentence := f.spaced && (!f.startsLine() || strings.HasPrefix(f.text[f.end:], " "))
	return isCount || isWord && inSentence
}

// looksRandom reports whether a value is no word, number, phrase or path.
func looksRandom(value string) bool {
	const shortest = 8
	if len(value) < shortest || strings.ContainsAny(value, " (") || strings.ContainsRune("/~.", rune(value[0])) {
		return false
	}
	hasLower, capitals, hasDigit := false, 0, false
	for _, r := range value {
		hasLower = hasLower || unicode.IsLower(r)
		hasDigit = hasDigit || unicode.IsDigit(r)
		if unicode.IsUpper(r) {
			capitals++
		}
	}
	hasLetter := hasLower || capitals > 0
	return hasLetter && hasDigit || hasLower && capitals > len(value)/4
}

// endOfBlock returns where a YAML block ends, which is before the first line that is indented no more than its name.
func (f field) endOfBlock() int {
	indent := f.nameStart - (strings.LastIndexByte(f.text[:f.nameStart], '\n') + 1)
	end := f.end
	for strings.HasPrefix(strings.TrimPrefix(f.text[end:], "\r"), "\n"+strings.Repeat(" ", indent+1)) {
		end += len("\r\n") // or a line feed and a space
		end += lengthUntil(f.text[end:], "\r\n")
	}
	return end
}
