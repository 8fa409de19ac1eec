package secret

import (
	"bytes"
	_ "embed"
	"regexp"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"
)

//go:generate go run ../../../cmd/wordgen vocabulary.txt

//go:embed vocabulary.txt
var vocabularyText string

// vocabulary holds the words of which the libraries that we link make their errors.
var vocabulary = sync.OnceValue(func() (set wordSet) {
	set.add(vocabularyText)
	return set
})

// Public holds the words of a build's inputs that are no secret. Fill one when the build has failed; the zero value
// knows only the libraries' own words.
type Public struct {
	words wordSet
	// parts are the pieces of names, which a build joins into new ones.
	parts wordSet
}

// Message is Public.Message for an error that needs no other words of the user's than these.
func Message(message string, public ...string) string {
	var p Public
	p.Text(public...)
	return p.Message(message)
}

// Text adds texts that hold no secret, such as the paths of files and the names of charts.
func (p *Public) Text(texts ...string) {
	for _, text := range texts {
		text = URLs(text)
		p.words.add(text)
		p.parts.add(strings.ReplaceAll(text, "-", " "))
	}
}

// Manifests adds what an excerpt could show of objects, patches or a kustomization, and the names of Secrets and their keys.
func (p *Public) Manifests(text []byte) {
	w := nodeWalker{shown: func(text string, isKey bool) {
		if isKey {
			p.words.add(text)
		} else {
			p.Text(text)
		}
	}}
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		if decoder.Decode(&document) != nil {
			return
		}
		for _, root := range document.Content {
			w.walk(root, rootScope(root), 0, 0, true)
		}
	}
}

// Keys adds the keys of a chart's values, at any depth, and none of the values.
func (p *Public) Keys(values map[string]any) {
	for key, value := range values {
		if value != nil && validKey().MatchString(key) {
			p.words.add(key)
		}
		items, isList := value.([]any)
		if !isList {
			items = []any{value}
		}
		for _, item := range items {
			inner, _ := item.(map[string]any)
			p.Keys(inner)
		}
	}
}

var (
	action = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)\{\{.*?(\}\}|$)`) })
	// literal matches a string of one word, with what stands before it. A sentence is the author's message.
	literal = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("([\\w.$]*)[\\s(]*(\"(?:[^\"\\\\]|\\\\.)*\"|`[^`]*`)")
	})
)

// Template adds the code of a Go template and its author's messages, but no string that may be a default password.
func (p *Public) Template(text []byte) {
	if !secretWord().Match(action().ReplaceAll(text, nil)) {
		p.words.add(URLs(action().ReplaceAllString(string(text), " ")))
	}
	for _, code := range action().FindAllString(string(text), -1) {
		p.words.add(literal().ReplaceAllStringFunc(code, func(match string) string {
			parts := literal().FindStringSubmatch(match)
			switch function, quoted := parts[1], parts[2]; {
			case strings.Contains(quoted, " "), namesSomething().MatchString(function):
				return function + " " + URLs(strings.NewReplacer(`\n`, " ", `\t`, " ").Replace(quoted))
			default:
				return function + " "
			}
		}))
	}
}

var (
	namesSomething = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(include|template|define|block|required|fail|semverCompare)$|\.`)
	})
	// counted matches the numbers that say where or how many. Any other may be a PIN, or a byte of a value.
	counted = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(\b(line|column|offset|index|byte|want|got|status|code|length|range|document):? \[?|\.\w+:(\d+:)?|#)$`)
	})
)

// Message gives another library's message on one line, with Masked in place of all that is not known to be safe.
// Take the file and the line out of a message first, and clip it afterwards.
func (p *Public) Message(message string) string {
	var shown []string
	previous, wasMasked := "", false
	for token := range strings.FieldsSeq(URLs(message)) {
		isKnown, hasWords := p.knows(previous, token)
		previous = token
		if isKnown && (hasWords || !wasMasked) {
			shown, wasMasked = append(shown, token), false
			continue
		}
		inner := strings.TrimLeft(token, "\"'`([<")
		opening, closing := token[:len(token)-len(inner)], inner[len(strings.TrimRight(inner, "\"'`)]>,:;")):]
		if wasMasked {
			opening, _, _ = strings.Cut(shown[len(shown)-1], Masked)
			shown = shown[:len(shown)-1]
		}
		shown, wasMasked = append(shown, opening+Masked+closing), true
	}
	return strings.Join(shown, " ")
}

// knows judges what stands between two spaces as one, so that the signs of a password go with its letters.
func (p *Public) knows(previous, token string) (isKnown, hasWords bool) {
	for at, word := range words(token) {
		if strings.Trim(word, "0123456789") == "" && len(word) <= 7 && counted().MatchString(previous+" "+token[:at]) {
			hasWords = true
			continue
		}
		if !p.knowsWord(word) {
			return false, true
		}
		hasWords = true
	}
	return hasWords || len(token) <= 4, hasWords
}

func (p *Public) knowsWord(word string) bool {
	if p.words[word] || vocabulary()[word] {
		return true
	}
	for part := range strings.SplitSeq(word, "-") {
		if part != "" && !p.parts[part] {
			return false
		}
	}
	return true
}
