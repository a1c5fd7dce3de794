// Package words is the catalog of what weft itself says to people, in English
// and Chinese, with a file for each feature. What weft says to a model is not
// here: prompts are English and live beside their agents.
package words

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// A Lang is a language of the catalog.
type Lang string

// The catalog's languages. The zero Lang reads as English.
const (
	English Lang = "en"
	Chinese Lang = "zh"
)

// Detect returns the catalog language that suits the writer of text, or ""
// if the text has no letters to tell by.
func Detect(text string) Lang {
	var han, other int
	for _, r := range text {
		switch {
		case unicode.In(r, unicode.Hiragana, unicode.Katakana):
			return English
		case unicode.Is(unicode.Han, r):
			han++
		case unicode.IsLetter(r):
			other++
		}
	}
	// Chinese requests are full of Latin names and links, so a few characters decide.
	const lettersPerHan = 15
	switch {
	case han > 0 && han*lettersPerHan >= other:
		return Chinese
	case other > 0:
		return English
	}
	return ""
}

// Named returns the catalog language for a name or locale such as "Chinese" or "zh-CN".
func Named(name string) Lang {
	name = strings.ToLower(name)
	if strings.HasPrefix(name, "zh") || strings.Contains(name, "chinese") || strings.Contains(name, "中文") {
		return Chinese
	}
	return English
}

// A Phrase is one message in each language, as fmt formats with the same arguments.
type Phrase struct{ En, Zh string }

// In formats the phrase. Arguments that are phrases or errors are put into
// the same language.
func (p Phrase) In(lang Lang, args ...any) string {
	format := p.En
	if lang == Chinese {
		format = p.Zh
	}
	args = slices.Clone(args)
	for i, arg := range args {
		switch arg := arg.(type) {
		case Phrase:
			args[i] = arg.In(lang)
		case error:
			args[i] = Explain(arg, lang)
		}
	}
	return fmt.Sprintf(format, args...)
}

// Err returns the phrase as an error that is meant for people.
func (p Phrase) Err(args ...any) error { return &Error{p, args} }

// An Error is a problem that a person can understand and act on. Trying the
// same thing again will not help.
type Error struct {
	Phrase Phrase
	Args   []any
}

func (e *Error) Error() string { return e.Phrase.In(English, e.Args...) }

// Unwrap returns the arguments that are errors.
func (e *Error) Unwrap() (causes []error) {
	for _, arg := range e.Args {
		if err, ok := arg.(error); ok {
			causes = append(causes, err)
		}
	}
	return causes
}

// Explain returns an error's message, in lang if it comes from the catalog.
func Explain(err error, lang Lang) string {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Phrase.In(lang, e.Args...)
	}
	return err.Error()
}

// Explained reports whether err comes from the catalog, and so is for people to
// read rather than for weft to try again.
func Explained(err error) bool {
	_, ok := errors.AsType[*Error](err)
	return ok
}
