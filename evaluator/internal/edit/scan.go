package edit

import (
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
)

// scanner walks a text beside the nodes that it was parsed into, and gives each of them its share of it.
// The parser has judged the text already, and tells only where nodes begin.
type scanner struct {
	cursor

	text  string
	nodes map[*yaml.Node]*Node
	style style
	// lost says that the text has a form that is not supported, such as a "?" key.
	lost bool
}

type cursor struct{ at, lineStart int }

func (s *scanner) peek() byte {
	if s.at >= len(s.text) {
		return 0
	}
	return s.text[s.at]
}

func (s *scanner) advance(to int) string {
	passed := s.text[s.at:min(to, len(s.text))]
	if last := strings.LastIndexByte(passed, '\n'); last >= 0 {
		s.lineStart = s.at + last + 1
	}
	s.at += len(passed)
	return passed
}

// until passes everything before the first of the characters.
func (s *scanner) until(characters string) string {
	length := strings.IndexAny(s.text[s.at:], characters)
	if length < 0 {
		length = len(s.text)
	}
	return s.advance(s.at + length)
}

func (s *scanner) restOfLine() string {
	start := s.at
	s.until("\n")
	s.advance(s.at + 1)
	return s.text[start:s.at]
}

func (s *scanner) expect(c byte) {
	s.lost = s.lost || s.peek() != c
	s.advance(s.at + 1)
}

// skipGap passes space and comments.
func (s *scanner) skipGap() string {
	start := s.at
	for c := s.peek(); c == '#' || isSpace(c); c = s.peek() {
		if c == '#' {
			s.until("\n")
		}
		s.advance(s.at + 1)
	}
	return s.text[start:s.at]
}

func isSpace(c byte) bool {
	return c == ' ' || c == '\t' || c == '\r' || c == '\n'
}

// properties passes the anchor and tag of a node.
func (s *scanner) properties(node *yaml.Node) string {
	var found []string
	anchored, tagged := node.Anchor != "", node.Style&yaml.TaggedStyle != 0
	for (anchored || tagged) && !s.lost {
		switch s.skipGap(); {
		case anchored && s.peek() == '&':
			anchored, found = false, append(found, s.advance(s.at+1+len(node.Anchor)))
		case tagged && s.peek() == '!':
			tagged, found = false, append(found, s.until(" \t\r\n"))
		default:
			s.lost = true
		}
	}
	return strings.Join(found, " ")
}

// value passes a node, and gives it with the text before it. parent is the margin of the block around it.
func (s *scanner) value(node *yaml.Node, parent string) (gap string, n *Node) {
	start := s.at
	n = &Node{properties: s.properties(node)}
	s.nodes[node] = n
	if node.Kind == yaml.ScalarNode && node.Value == "" && node.Style&^yaml.TaggedStyle == 0 {
		n.value, n.unwritten = manifest.Meaning(node), true
		return s.text[start:s.at], n
	}

	before := s.cursor
	s.skipGap()
	gap = s.text[start:s.at]
	switch node.Kind {
	case yaml.AliasNode:
		n.kind, n.target, n.text = alias, s.nodes[node.Alias], s.advance(s.at+1+len(node.Value))
		return gap, n
	case yaml.MappingNode:
		n.kind = mapping
	case yaml.SequenceNode:
		n.kind = sequence
	default:
		n.value, n.text = manifest.Meaning(node), s.scalar(node)
		return gap, n
	}
	if node.Style&yaml.FlowStyle != 0 {
		s.flow(node, n)
		return gap, n
	}

	n.layout = &layout{margin: strings.Repeat(" ", s.at-s.lineStart)}
	n.layout.compact = s.text[s.lineStart:s.at] != n.layout.margin
	if !n.layout.compact {
		// The lines above the first field are that field's.
		if s.cursor = before; s.at > s.lineStart {
			s.restOfLine()
		}
		gap = s.text[start:s.at]
	}
	s.block(node, n, parent)
	return gap, n
}

func (s *scanner) scalar(node *yaml.Node) string {
	start := s.at
	switch quote := s.peek(); {
	case node.Style&(yaml.DoubleQuotedStyle|yaml.SingleQuotedStyle) != 0:
		end := s.at + 1
		for ; end < len(s.text); end++ {
			if quote == '"' && s.text[end] == '\\' || quote == '\'' && strings.HasPrefix(s.text[end:], "''") {
				end++
			} else if s.text[end] == quote {
				break
			}
		}
		s.advance(end + 1)
	case node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		keepsBlankLines := strings.Contains(s.until(" \t\r\n"), "+")
		s.until("\r\n")
		s.passLetters(node.Value)
		s.until("\r\n")
		for end := s.cursor; keepsBlankLines; end = s.cursor {
			if s.restOfLine(); s.at == len(s.text) || strings.TrimSpace(s.until("\r\n")) != "" {
				s.cursor = end
				break
			}
		}
	default:
		s.passLetters(node.Value)
	}
	return s.text[start:s.at]
}

// passLetters passes a scalar that has no escapes, whose text differs from its value only in white space.
func (s *scanner) passLetters(value string) {
	end := s.at
	for i := range len(value) {
		if isSpace(value[i]) {
			continue
		}
		for end < len(s.text) && isSpace(s.text[end]) {
			end++
		}
		s.lost = s.lost || end >= len(s.text) || s.text[end] != value[i]
		end++
	}
	s.advance(end)
}

// field passes a key, if there is one, and its value.
func (s *scanner) field(content []*yaml.Node, text *written) *Field {
	field := &Field{written: text}
	if len(content) == 2 {
		start := s.at
		field.name, field.merges = manifest.KeyName(content[0])
		s.value(content[0], text.margin)
		s.skipGap()
		text.key = s.text[start:s.at]
		s.expect(':')
	}
	text.gap, field.value = s.value(content[len(content)-1], text.margin)
	text.value = field.value
	return field
}

func (s *scanner) block(node *yaml.Node, n *Node, parent string) {
	for i, width := 0, widthOf(n); i < len(node.Content) && !s.lost; i += width {
		start := s.at
		s.skipGap()
		text := &written{lead: s.text[start:max(start, s.lineStart)], margin: n.layout.margin, home: n}
		if n.kind == sequence {
			text.key = "-"
			s.expect('-')
		}
		field := s.field(node.Content[i:i+width], text)
		if below := field.value.layout; below == nil || below.flow {
			text.trail = s.restOfLine()
		} else if n.kind == mapping {
			s.style.learn(field.value.kind, strings.TrimPrefix(below.margin, text.margin))
		}
		n.fields = append(n.fields, field)
	}
	if len(n.layout.margin) > len(parent) {
		s.footComments(n)
	}
}

// footComments gives a block the comments below it that are indented as deeply as it is.
func (s *scanner) footComments(n *Node) {
	start, end := s.at, s.cursor
	for s.at < len(s.text) {
		line := s.restOfLine()
		if content := strings.TrimSpace(line); content == "" {
			continue
		} else if content[0] != '#' || !strings.HasPrefix(line, n.layout.margin) {
			break
		}
		end = s.cursor
	}
	if s.cursor = end; s.at > start {
		n.fields = append(n.fields, &Field{written: &written{lead: s.text[start:s.at], margin: n.layout.margin, home: n}})
	}
}

func (s *scanner) flow(node *yaml.Node, n *Node) {
	n.layout = &layout{flow: true, filled: len(node.Content) > 0}
	outer, brackets := marginOf(s.text[s.lineStart:]), bracketsOf(n)
	s.expect(brackets[0])
	lead := s.skipGap()
	if n.layout.multiline = n.layout.filled && strings.Contains(lead, "\n"); n.layout.multiline {
		n.layout.margin = marginOf(s.text[s.lineStart:])
		if s.style.flowStep == "" {
			s.style.flowStep = strings.TrimPrefix(n.layout.margin, outer)
		}
	} else if n.layout.filled {
		n.layout.padding = lead
	}

	for i, width := 0, widthOf(n); i < len(node.Content) && !s.lost; i += width {
		text := &written{lead: lead, margin: marginOf(s.text[s.lineStart:]), flow: true, home: n, first: i == 0}
		n.fields = append(n.fields, s.field(node.Content[i:i+width], text))
		s.style.spaced = s.style.spaced || text.gap != ""
		lead = s.skipGap()
		if n.layout.trailingComma = s.peek() == ','; n.layout.trailingComma {
			s.expect(',')
			text.trail, lead = lead, s.skipGap()
		}
	}
	n.layout.tail = lead
	s.expect(brackets[1])
}

// widthOf gives the number of the parser's nodes that make one field.
func widthOf(n *Node) int {
	if n.kind == mapping {
		return 2
	}
	return 1
}

func bracketsOf(n *Node) string {
	if n.kind == mapping {
		return "{}"
	}
	return "[]"
}
