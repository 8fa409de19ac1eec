package secret

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// shortest is the length below which a value cannot be told from the words around it.
const shortest = 4

// Values are texts that are known to be secret. The zero value has none.
type Values struct {
	// whole holds each value as a message may spell it, the longest first.
	whole    []string
	replacer *strings.Replacer
	words    wordSet
}

// In gives the values that Mask withholds from an object, and more.
func In(object map[string]any, more ...string) *Values {
	m := masker{}
	m.more.Add(more...)
	m.value(object, scope{}, true)
	v := &m.more
	if len(m.hidden) == 0 && len(more) == 0 {
		return v
	}
	var shown wordSet
	for _, text := range m.kept {
		shown.add(text)
	}
	// What the object shows elsewhere, as its name, is no secret.
	v.Add(slices.DeleteFunc(m.hidden, func(text string) bool { return shown[text] })...)
	for word := range shown {
		delete(v.words, word)
	}
	return v
}

// Add notes values, with what they become in and out of base64 and between quotes.
func (v *Values) Add(values ...string) {
	for _, value := range values {
		v.add(value)
		if decoded, err := base64.StdEncoding.DecodeString(value); err == nil && utf8.Valid(decoded) {
			v.add(string(decoded))
		}
		if len(value) >= shortest && !vocabulary()[value] {
			v.whole = append(v.whole, base64.StdEncoding.EncodeToString([]byte(value)))
		}
	}
	slices.SortFunc(v.whole, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	v.whole = slices.Compact(v.whole)
	pairs := make([]string, 0, 2*len(v.whole))
	for _, value := range v.whole {
		pairs = append(pairs, value, Masked)
	}
	v.replacer = strings.NewReplacer(pairs...)
}

func (v *Values) add(value string) {
	if value = strings.TrimSpace(value); len(value) < shortest || vocabulary()[value] {
		return
	}
	asJSON, _ := json.Marshal(value) // A string always encodes.
	asGo := strconv.Quote(value)
	for _, spelling := range []string{value, string(asJSON[1 : len(asJSON)-1]), asGo[1 : len(asGo)-1]} {
		v.whole = append(v.whole, spelling)
		v.words.add(spelling)
	}
}

// Redact masks the values in a text, their single words, and the credentials of URLs.
func (v *Values) Redact(text string) string {
	text = v.replaceWhole(URLs(text))
	if len(v.words) == 0 {
		return text
	}
	var redacted strings.Builder
	copied := 0
	for at, word := range words(text) {
		if end := at + len(word); len(word) >= shortest && !vocabulary()[word] && v.hasWord(word, text[end:]) {
			redacted.WriteString(text[copied:at] + Masked)
			copied = end
		}
	}
	return redacted.String() + text[copied:]
}

// hasWord also knows a word by its start, where the rest of the text says that it was clipped.
func (v *Values) hasWord(word, rest string) bool {
	if strings.HasPrefix(rest, "...") || strings.HasPrefix(rest, "…") {
		for known := range v.words {
			if strings.HasPrefix(known, word) {
				return true
			}
		}
	}
	return v.words[word]
}

func (v *Values) replaceWhole(text string) string {
	if len(v.whole) == 0 {
		return text
	}
	return v.replacer.Replace(text)
}

// Without masks whole values in a text of our own, and the credentials of its URLs.
func Without(text string, values []string) string {
	for _, value := range values {
		if value = strings.TrimSpace(value); len(value) >= shortest && !vocabulary()[value] {
			text = strings.ReplaceAll(text, value, Masked)
		}
	}
	return URLs(text)
}
