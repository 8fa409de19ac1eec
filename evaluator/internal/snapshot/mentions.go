package snapshot

import (
	"bytes"
	"slices"
	"strings"
)

// fewWords is how many are quicker to seek one by one.
const fewWords = 3

// mentioning gives a test that is false for a text with none of the names or kinds, which then need not be parsed.
// Its time does not grow with their number.
func mentioning(names []string) func(text []byte) bool {
	words := map[string]bool{}
	var sought [][]byte
	// lengths has a bit for the length of each word, by its first byte, and spares most lookups.
	var lengths [256]uint64
	for _, name := range names {
		word := longestWord(name)
		if word == "" {
			return func([]byte) bool { return true }
		}
		if !words[word] {
			words[word], sought = true, append(sought, []byte(word))
			lengths[word[0]] |= 1 << (len(word) % 64)
		}
	}
	if len(sought) <= fewWords {
		return func(text []byte) bool {
			return slices.ContainsFunc(sought, func(word []byte) bool { return bytes.Contains(text, word) })
		}
	}
	return func(text []byte) bool {
		for start := 0; start < len(text); start++ {
			end := start
			for end < len(text) && isInWord(rune(text[end])) {
				end++
			}
			if lengths[text[start]]&(1<<((end-start)%64)) != 0 && words[string(text[start:end])] {
				return true
			}
			start = end
		}
		return false
	}
}

func longestWord(name string) (longest string) {
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return !isInWord(r) }) {
		if len(word) > len(longest) {
			longest = word
		}
	}
	return longest
}

func isInWord(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '-'
}
