// Package secret knows what may be secret, and is the road by which a user's text reaches the output.
//
//   - An error of another library goes through [Public.Message], which keeps only words that are known to be safe.
//   - A line of a file is shown unless [Lines] names it.
//   - An object is printed after [Mask].
//   - What a rule says of an object goes through [Values.Redact].
//   - An address goes through [URLs].
package secret

import (
	"iter"
	"unicode"
)

// Masked stands for what is withheld. It is not base64, so a masked Secret cannot be applied by mistake.
const Masked = "***"

// words gives each word of a text with its offset. A name such as "my-secret_1" is one word.
func words(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		start := -1
		for i, r := range text {
			switch inWord := isWordRune(r); {
			case inWord && start < 0:
				start = i
			case !inWord && start >= 0:
				if !yield(start, text[start:i]) {
					return
				}
				start = -1
			}
		}
		if start >= 0 {
			yield(start, text[start:])
		}
	}
}

func isWordRune(r rune) bool {
	return r == '-' || r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r)
}

type wordSet map[string]bool

func (s *wordSet) add(text string) {
	if *s == nil {
		*s = wordSet{}
	}
	for _, word := range words(text) {
		(*s)[word] = true
	}
}
