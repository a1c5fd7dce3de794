package agent

import (
	"crypto/sha256"
	"fmt"
	"strings"
)

// Links maps short names to addresses that are too long for a model to copy
// quickly or exactly. The model writes the name, and people get the address.
type Links map[string]string

// Add returns the name for an address, which is the same in any call. The address
// must be percent-encoded, since it may take the name's place in Markdown or in JSON.
func (l Links) Add(address string) string {
	sum := sha256.Sum256([]byte(address))
	name := fmt.Sprintf("link:%x", sum[:4])
	l[name] = address
	return name
}

// Shorten puts the names back in place of their addresses, for another model to read.
func (l Links) Shorten(text string) string {
	for name, address := range l {
		text = strings.ReplaceAll(text, "("+address+")", "("+name+")") // one address may begin another
	}
	return text
}

func (l Links) expand(text string) string {
	for name, address := range l {
		text = strings.ReplaceAll(text, name, address)
	}
	return text
}
