package edit

import (
	"slices"
	"strings"
)

// Set gives a key a value as Map takes it. A new key goes above the map's first nested block, where it is seen.
func (n *Node) Set(key string, value any) {
	if !n.IsMap() {
		return
	}
	n = n.resolved()
	holder, field := n.find(key)
	if holder != n {
		n.fields = slices.Insert(n.fields, n.placeForNewKey(), &Field{name: key, value: nodeOf(value)})
		return
	}
	if text, isText := value.(string); isText && field.value.kind == scalar && !isBlockScalar(field.value.text) && field.value.SetText(text) {
		return
	}
	field.notes = field.value.appendComments(field.notes)
	field.value = nodeOf(value)
}

// SetText changes a string in place, in the style that it has. It reports false for any other value,
// and for a folded block whose comment would be lost.
func (n *Node) SetText(text string) bool {
	if n = n.resolved(); n == nil {
		return false
	}
	if _, isText := n.value.(string); !isText || n.unwritten || strings.HasPrefix(n.text, ">") && n.appendComments(nil) != nil {
		return false
	}
	n.text, n.value = restyle(n.text, text), text
	return true
}

// Default sets a key that is absent or null.
func (n *Node) Default(key string, value any) {
	if n.Get(key) == nil {
		n.Set(key, value)
	}
}

// Ensure gives the map under the keys, making what is missing.
func (n *Node) Ensure(keys ...string) *Node {
	for _, key := range keys {
		n.Default(key, Map())
		n = n.Get(key)
	}
	return n
}

func (n *Node) placeForNewKey() int {
	place := slices.IndexFunc(n.fields, func(field *Field) bool {
		return field.value != nil && field.value.layout != nil && (!field.value.layout.flow || field.value.layout.multiline)
	})
	// In kubectl a merge key overrides what stands above it, and a compact map's first line is its parent's too.
	if place < 0 || place == 0 && n.layout != nil && n.layout.compact ||
		slices.ContainsFunc(n.fields, func(field *Field) bool { return field.merges }) {
		return len(n.fields)
	}
	return place
}

// Remove deletes a key. The comments in and around it stay.
func (n *Node) Remove(key string) {
	for _, field := n.find(key); field != nil; _, field = n.find(key) {
		*field = Field{notes: field.appendComments(nil)}
	}
}

// Take cuts a key out with its comments, for Put. It gives nil if there is none.
func (n *Node) Take(key string) *Field {
	_, field := n.find(key)
	if field == nil {
		return nil
	}
	taken := *field
	*field = Field{}
	n.Remove(key)
	return &taken
}

// Put makes a field the map's last, in the place of any other of that key. It may be put in several maps.
func (n *Node) Put(key string, field *Field) {
	if field == nil || !n.IsMap() {
		return
	}
	n = n.resolved()
	n.Remove(key)
	n.fields = append(n.fields, field.renamed(key))
}

// Append makes a new key the map's last.
func (n *Node) Append(key string, value any) {
	n.Put(key, &Field{value: nodeOf(value)})
}

// Move renames a key where it stands or, given several keys, moves it down into maps that it makes there as needed.
func (n *Node) Move(key string, to ...string) {
	holder, field := n.find(key)
	switch {
	case field == nil:
	case len(to) == 1:
		holder.Remove(to[0])
		*field = *field.renamed(to[0])
	default:
		taken := holder.Take(key)
		if n.Get(to[0]) == nil {
			holder.Remove(to[0])
			*field = Field{name: to[0], value: Map()}
		}
		n.Ensure(to[:len(to)-1]...).Put(to[len(to)-1], taken)
	}
}

func (f *Field) renamed(key string) *Field {
	renamed := *f
	if f.name != key && f.written != nil {
		text := *f.written
		text.key = restyle(strings.TrimSpace(text.key), key)
		renamed.written = &text
	}
	renamed.name = key
	return &renamed
}

// appendComments adds every comment of the field and its value.
func (f *Field) appendComments(comments []string) []string {
	comments = append(comments, f.notes...)
	if f.written == nil {
		return f.value.appendComments(comments)
	}
	comments = appendComments(comments, f.written.lead, f.written.gap)
	return appendComments(f.value.appendComments(comments), f.written.trail)
}

func (n *Node) appendComments(comments []string) []string {
	if n == nil {
		return comments
	}
	if isBlockScalar(n.text) {
		header, _, _ := strings.Cut(n.text, "\n")
		return appendComments(comments, header)
	}
	for _, field := range n.fields {
		comments = field.appendComments(comments)
	}
	if n.layout != nil {
		comments = appendComments(comments, n.layout.tail)
	}
	return comments
}

// appendComments adds the comments of texts that lie between values.
func appendComments(comments []string, gaps ...string) []string {
	for _, gap := range gaps {
		for line := range strings.Lines(gap) {
			if start := strings.IndexByte(line, '#'); start >= 0 {
				comments = append(comments, strings.TrimRight(line[start:], "\r\n"))
			}
		}
	}
	return comments
}
