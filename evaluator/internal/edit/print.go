package edit

import (
	"cmp"
	"slices"
	"strings"
)

// style is how a text is laid out. What is added follows it.
type style struct {
	json    bool
	lineEnd string
	// spaced says that a space follows the colons of flow style, as it does except in minified JSON.
	spaced bool
	// steps hold how much deeper than its key a block of each kind is indented, and flowStep the same for brackets.
	steps    map[kind]string
	flowStep string
}

// learn keeps the first indentation that it is shown for a kind of block.
func (s *style) learn(block kind, step string) {
	if _, known := s.steps[block]; !known {
		s.steps[block] = step
	}
}

func (s *style) step(block kind) string {
	if block == mapping {
		return cmp.Or(s.steps[mapping], "  ")
	}
	return s.steps[sequence]
}

// shift moves lines from one indentation to another.
type shift struct{ from, to string }

func (s shift) of(line string) string {
	common := 0
	for common < len(s.from) && common < len(line) && line[common] == s.from[common] {
		common++
	}
	return s.to + line[common:]
}

// printer writes nodes: what was read as it was read, and what is new in the same style.
type printer struct {
	style

	text    strings.Builder
	midLine bool
}

func (p *printer) write(texts ...string) {
	for _, text := range texts {
		if text != "" {
			p.text.WriteString(text)
			p.midLine = text[len(text)-1] != '\n'
		}
	}
}

// copy writes text that was read, moving each line that it begins.
func (p *printer) copy(text string, by shift) {
	if by.from == by.to {
		p.write(text)
		return
	}
	for line := range strings.Lines(text) {
		if !p.midLine && line != "\n" && line != "\r\n" {
			line = by.of(line)
		}
		p.write(line)
	}
}

func (p *printer) indent(margin string) {
	if !p.midLine {
		p.write(margin)
	}
}

func (p *printer) commentLines(comments []string, margin string) {
	for _, comment := range comments {
		p.indent(margin)
		p.write(comment, p.lineEnd)
	}
}

// isBlock reports whether a value whose parent is a block is written as one too.
func isBlock(n *Node) bool {
	hasValues := slices.ContainsFunc(n.fields, func(field *Field) bool { return field.value != nil })
	return hasValues && (n.layout == nil || !n.layout.flow || holdsBlockText(n))
}

// holdsBlockText reports whether something was moved in that cannot stand between brackets.
func holdsBlockText(n *Node) bool {
	return slices.ContainsFunc(n.fields, func(field *Field) bool {
		return field.value != nil && (field.written != nil && !field.written.flow || holdsBlockText(field.value))
	})
}

func (p *printer) block(n *Node, margin string) {
	for _, field := range n.fields {
		p.commentLines(field.notes, margin)
		text := field.written
		if text == nil {
			text = &written{flow: true}
		}
		by := shift{text.margin, margin}
		if text.flow {
			p.commentLines(appendComments(nil, text.lead), margin)
		} else {
			p.copy(text.lead, by)
		}
		if field.value == nil {
			continue
		}

		value := field.value
		wasBlock, asBlock := value.layout != nil && !value.layout.flow, isBlock(value)
		if text.flow || text.value != value || wasBlock != asBlock {
			p.newBlockField(n, field, text, by)
			continue
		}
		p.indent(margin)
		p.write(p.blockKey(n, field))
		p.copy(text.gap, by)
		if asBlock {
			p.block(value, by.of(value.layout.margin))
		} else {
			p.inline(value, by, margin, false)
			p.copy(text.trail, by)
		}
	}
}

// newBlockField writes a field that is new, or whose value no longer fits the text around it.
func (p *printer) newBlockField(parent *Node, field *Field, text *written, by shift) {
	value, margin, asBlock := field.value, by.to, isBlock(field.value)
	comments := appendComments(nil, text.gap, text.trail)
	if value.layout != nil && asBlock {
		comments = appendComments(comments, value.layout.tail)
	} else if value.layout != nil && !value.layout.flow {
		comments = value.appendComments(comments)
	}
	var remark string
	if len(comments) == 1 {
		remark, comments = " "+comments[0], nil
	}
	p.commentLines(comments, margin)

	p.indent(margin)
	p.write(p.blockKey(parent, field))
	if value.properties != "" {
		p.write(" ", value.properties)
	}
	switch {
	case !asBlock:
		p.write(" ")
		p.inline(value, by, margin, false)
		p.write(remark, p.lineEnd)
	case parent.kind == mapping:
		p.write(remark, p.lineEnd)
		p.block(value, margin+p.step(value.kind))
	case remark != "" || value.properties != "":
		p.write(remark, p.lineEnd)
		p.block(value, margin+"  ")
	default:
		p.write(" ")
		p.block(value, margin+"  ")
	}
}

func (p *printer) blockKey(parent *Node, field *Field) string {
	if parent.kind == sequence {
		return "-"
	}
	return p.key(field)
}

func (p *printer) key(field *Field) string {
	if field.written != nil {
		return field.written.key + ":"
	}
	return spell(field.name, p.json) + ":"
}

// inline writes a scalar, or a collection in brackets. margin is that of the line on which it begins, and
// multiline says whether a new collection gets a line for each field.
func (p *printer) inline(n *Node, by shift, margin string, multiline bool) {
	switch {
	case n.kind == mapping || n.kind == sequence:
		p.flow(n, by, margin, multiline)
	case n.text != "" || n.unwritten:
		p.copy(n.text, by)
	default:
		p.write(spell(n.value, p.json))
	}
}

func (p *printer) flow(n *Node, by shift, margin string, multiline bool) {
	brackets := bracketsOf(n)
	if n.layout != nil && !n.layout.flow {
		p.write(brackets) // A block that has lost all its fields.
		return
	}
	form := layout{multiline: multiline && len(n.fields) > 0, margin: margin + p.flowStep}
	tailBy := by
	if n.layout != nil && (len(n.fields) == 0 || n.layout.filled || strings.Contains(n.layout.tail, "#")) {
		form = *n.layout
		form.margin = by.of(form.margin)
	} else if form.multiline {
		form.tail, tailBy = p.lineEnd+margin, shift{}
	}
	if !form.multiline {
		form.margin = margin
	}

	remaining := 0
	for _, field := range n.fields {
		if field.value != nil {
			remaining++
		}
	}
	p.write(brackets[:1])
	first := true
	for _, field := range n.fields {
		p.flowComments(field.notes, form.margin)
		if field.value == nil {
			continue
		}
		p.flowField(n, field, &form, by, first)
		first = false
		if remaining--; remaining > 0 || form.trailingComma {
			p.write(",")
		}
	}
	p.copy(form.tail, tailBy)
	p.write(brackets[1:])
}

func (p *printer) flowComments(comments []string, margin string) {
	for _, comment := range comments {
		p.write(" ", comment, p.lineEnd, margin, " ")
	}
}

func (p *printer) flowField(parent *Node, field *Field, form *layout, by shift, first bool) {
	space := ""
	if p.spaced || !p.json {
		space = " "
	}
	text := field.written
	if text == nil {
		text = &written{}
	}
	margin := form.margin
	if text.home == parent && (text.first == first || strings.Contains(text.lead, "\n")) {
		p.copy(text.lead, by)
		margin = by.of(text.margin)
	} else {
		by = shift{text.margin, margin}
		p.flowComments(appendComments(nil, text.lead), margin)
		switch {
		case form.multiline:
			p.write(p.lineEnd, margin)
		case first:
			p.write(form.padding)
		default:
			p.write(space)
		}
	}

	if parent.kind == mapping {
		p.copy(p.key(field), by)
	}
	if text.value == field.value {
		p.copy(text.gap, by)
	} else if parent.kind == mapping {
		p.write(space)
		p.flowComments(appendComments(nil, text.gap), margin)
	}
	p.inline(field.value, by, margin, form.multiline)
	p.copy(text.trail, by)
}
