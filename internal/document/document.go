// Package document is what a team writes together: sections with owners and
// sign-offs, what people said about them, and the stage that the work is in. It
// knows neither Slack nor any model.
//
// A [Document] holds only the present, and its methods change it in memory. A
// [Library] stores it, with the past in records of their own, so that a round
// costs the same however long the history is:
//
//	doc/head/<id>            the Document
//	doc/index/<id>           its Summary
//	doc/past/<id>/rev/<n>    one Revision of one section
//	doc/past/<id>/said/<n>   a page of remarks that no longer fit in the head
//	doc/past/<id>/change/<k> the result of a recent edit, in case it is repeated
//	doc/past/<id>/look/<who> what a person was last told of it
package document

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/width"

	"github.com/weft/weft/internal/i18n"
	"github.com/weft/weft/internal/text"
	"github.com/weft/weft/store"
)

// Limits. A card shows every section, and a modal must hold a whole one.
const (
	MaxSections     = 60
	MaxTitleChars   = 140
	MaxSectionBytes = 100_000
	MaxBytes        = 900_000 // of all sections; a canvas takes 1 MiB
)

// A Person is someone on the team. The zero Person is weft.
type Person struct {
	ID   string `json:"id,omitempty"`
	Name string `json:"name,omitempty"`
}

func (p Person) String() string { return cmp.Or(p.Name, p.ID, "weft") }

// A Place is where a document is being written. This package only stores it.
type Place struct {
	Channel string `json:"channel"`
	Thread  string `json:"thread"`
}

// ID returns the id of the document at p. A place has at most one.
func (p Place) ID() string { return p.Channel + "-" + p.Thread }

// A Document is the present state of one piece of writing.
type Document struct {
	Place
	From     string    `json:"from,omitempty"` // the thread whose discussion it grew out of
	Title    string    `json:"title"`
	Template string    `json:"template,omitempty"`
	Lang     i18n.Lang `json:"lang,omitempty"`
	Starter  Person    `json:"starter"`
	LeftOut  []string  `json:"left_out,omitempty"` // what the import of a draft could not keep

	Sections    []*Section `json:"sections"`
	LastSection int        `json:"last_section"` // the highest Section.ID so far
	Rev         int        `json:"rev"`          // the newest revision of any section

	Stage     Stage     `json:"stage"`
	Entered   time.Time `json:"entered,omitzero"` // when the stage last changed
	Round     int       `json:"round"`            // replies that weft has given
	MaxRounds int       `json:"max_rounds"`
	Held      bool      `json:"held,omitempty"`    // someone went back, so the pace moves nothing
	Offered   Stage     `json:"offered,omitempty"` // the last stage that the pace offered
	Tested    int       `json:"tested,omitempty"`  // Rev at the last reader test

	Brief    Brief                `json:"brief"`
	Disputes []Dispute            `json:"disputes,omitempty"`
	Lists    []*List              `json:"lists,omitempty"`
	Remarks  []Remark             `json:"remarks,omitempty"`
	Heard    string               `json:"heard,omitempty"` // the id of the newest remark by a person
	Pages    int                  `json:"pages,omitempty"` // of earlier remarks
	Spoke    map[string]time.Time `json:"spoke,omitempty"` // by person id
	Applied  []string             `json:"applied,omitempty"`

	// What to store along with the document.
	revisions []Revision
	writes    []store.Write
}

// New returns an empty document with the template's sections.
func New(at Place, title string, t Template, starter Person, lang i18n.Lang, maxRounds int) (*Document, error) {
	if t.problem.Err != nil {
		return nil, msgBrokenTemplate.Err(t.Name, t.problem.Err)
	}
	d := &Document{Place: at, Template: t.Name, Lang: lang, Starter: starter, MaxRounds: maxRounds}
	d.Brief.Kind = t.Kind
	for _, p := range t.Parts {
		s := d.newSection(p.Title)
		s.Guide, s.Module = p.Text, p.Module
		s.assess(lang)
		d.Sections = append(d.Sections, s)
	}
	return d, d.Rename(title)
}

// Rename sets the title.
func (d *Document) Rename(title string) error {
	title, err := cleanTitle(title)
	if err == nil {
		d.Title = title
	}
	return err
}

func cleanTitle(title string) (string, error) {
	title = text.OneLine(title)
	if n := utf8.RuneCountInString(title); n == 0 || n > MaxTitleChars {
		return "", msgBadTitle.Err(MaxTitleChars)
	}
	return title, nil
}

func (d *Document) newSection(title string) *Section {
	d.LastSection++
	return &Section{ID: d.LastSection, Title: title}
}

// InLanguage fixes the wording of an error for people to the document's language.
// A form or a command such as "export k8s" does not show which one its user writes.
func (d *Document) InLanguage(err error) error {
	if !i18n.IsUserError(err) {
		return err
	}
	return msgAsWorded.Err(i18n.Explain(err, d.Lang))
}

// Once reports whether the change named by key is new, and remembers it. It
// makes a change safe to repeat after a crash.
func (d *Document) Once(key string) bool {
	const remembered = 64
	if slices.Contains(d.Applied, key) {
		return false
	}
	d.Applied = append(d.Applied[max(len(d.Applied)-remembered, 0):], key)
	return true
}

// Section returns the section with the id.
func (d *Document) Section(id int) (*Section, error) {
	i := slices.IndexFunc(d.Sections, func(s *Section) bool { return s.ID == id })
	if i < 0 {
		return nil, msgSectionGone.Err()
	}
	return d.Sections[i], nil
}

// Label is a section's number and title, as people see them.
func (d *Document) Label(s *Section) string {
	return strconv.Itoa(slices.Index(d.Sections, s)+1) + ". " + s.Title
}

// Find returns the section that a person or a model means by name: its number,
// its title or label, or a part of only one title.
func (d *Document) Find(name string) (*Section, error) {
	want := fold(name)
	number := strings.TrimRight(strings.TrimLeft(strings.TrimPrefix(want, "section"), " §第"), " 节章")
	if n, err := strconv.Atoi(number); err == nil && n >= 1 && n <= len(d.Sections) {
		return d.Sections[n-1], nil
	}
	found := d.Where(func(s *Section) bool { return want == fold(s.Title) || want == fold(d.Label(s)) })
	if len(found) == 0 && strings.Trim(want, "0123456789") != "" {
		found = d.Where(func(s *Section) bool { return want == s.Module || strings.Contains(fold(s.Title), want) })
	}
	switch len(found) {
	case 0:
		return nil, msgNoSection.Err(name, d.Labels(d.Sections))
	case 1:
		return found[0], nil
	}
	return nil, msgWhichSection.Err(name, d.Labels(found))
}

// Where returns the sections that match, in order.
func (d *Document) Where(match func(*Section) bool) []*Section {
	return slices.DeleteFunc(slices.Clone(d.Sections), func(s *Section) bool { return !match(s) })
}

// Labels lists sections in one line.
func (d *Document) Labels(sections []*Section) string {
	labels := make([]string, len(sections))
	for i, s := range sections {
		labels[i] = d.Label(s)
	}
	return strings.Join(labels, ", ")
}

// titled returns a test for the section with a title, however that is typed.
func titled(title string) func(*Section) bool {
	title = fold(title)
	return func(s *Section) bool { return fold(s.Title) == title }
}

// fold removes the differences between two ways of typing a name.
func fold(name string) string {
	name = strings.Join(strings.Fields(strings.ToLower(width.Fold.String(name))), " ")
	return strings.Trim(name, " \"'“”‘’「」《》*_`#.。:")
}

// A Heading is one line of an outline.
type Heading struct {
	Title string `json:"title" jsonschema:"the section's title, without a number"`
	Was   string `json:"was,omitempty" jsonschema:"its present title, only to rename it"`
}

// SetOutline adds, renames, reorders and removes sections. It refuses to remove
// one that has text.
func (d *Document) SetOutline(outline []Heading) error {
	if len(outline) == 0 || len(outline) > MaxSections {
		return msgSectionCount.Err(MaxSections)
	}
	left := slices.Clone(d.Sections)
	sections, titles := make([]*Section, len(outline)), make([]string, len(outline))
	for i, h := range outline {
		var err error
		if titles[i], err = cleanTitle(h.Title); err != nil {
			return err
		}
		givenAway := func(other Heading) bool {
			return h.Was == "" && other.Was != "" && strings.EqualFold(other.Was, h.Title)
		}
		if at := slices.IndexFunc(left, titled(cmp.Or(h.Was, h.Title))); at >= 0 && !slices.ContainsFunc(outline, givenAway) {
			sections[i] = left[at]
			left = slices.Delete(left, at, at+1)
		} else {
			sections[i] = d.newSection(titles[i])
		}
	}
	for _, s := range left {
		if s.Text != "" || s.Module != "" {
			return msgSectionHasText.Err(s.Title)
		}
	}
	for _, s := range left {
		d.closeLists(s)
	}
	before := d.Labels(d.Sections)
	for i, s := range sections {
		s.Title = titles[i]
	}
	d.Sections = sections
	if d.Labels(sections) != before {
		d.reopen()
	}
	return nil
}

// Completeness is a percentage that follows from the sections' states alone, so
// it does not depend on length or language. It is 100 only when all are agreed.
func (d *Document) Completeness() int {
	worth := [...]int{Empty: 0, Placeholder: 25, Drafted: 75, Agreed: 100}
	sum := 0
	for _, s := range d.Sections {
		sum += worth[s.State()]
	}
	return sum / max(len(d.Sections), 1)
}
