package manifest

import (
	"bytes"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/secret"
)

// secretLines gives the lines that are never shown, by the parser's numbers.
func (t *text) secretLines() secret.LineSet {
	t.secretOnce.Do(func() {
		if t.secret = secret.Lines(t.nodes()...); t.broken {
			t.secret = append(t.secret, secret.LinesOfUnparsed(t.body)...)
		}
	})
	return t.secret
}

// SecretLines gives the numbers of the lines of a decoded file that may show a secret.
func SecretLines(file []byte) map[int]bool {
	numbers := map[int]bool{}
	for chunk := range Chunks(file, 1) {
		t := newText("", chunk)
		roots, failure := t.parse()
		t.roots, t.broken = roots, failure != nil
		if len(t.body) == 0 && t.broken || t.separator != nil && !isBlank(t.separator[3:]) {
			for i := range bytes.Count(chunk.Text, []byte("\n")) + 1 {
				numbers[chunk.Line+i] = true
			}
		}
		for number := 1; number <= t.lineCount(); number++ {
			if line := string(t.line(number)); line != "" && (t.secretLines().Has(number) || secret.URLs(line) != line) {
				numbers[t.lineOfFile(number)] = true
			}
		}
	}
	return numbers
}

// Redact masks the document's secrets in what is said of it, such as a finding's message or path.
func (d *Document) Redact(said string) string {
	if said == "" {
		return ""
	}
	return d.secretValues().Redact(said)
}

// Masked gives the object as it may be printed.
func (d *Document) Masked() map[string]any {
	return secret.Mask(d.Unstructured(), d.Secrets...)
}

func (d *Document) secretValues() *secret.Values {
	t := d.text
	switch {
	case len(d.Secrets) == 0 && (d.Text("kind") == "CustomResourceDefinition" || t != nil && len(t.secretLines()) == 0):
		return &secret.Values{}
	case t == nil:
		return secret.In(d.Unstructured(), d.Secrets...)
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.secretValues[d] == nil {
		if t.secretValues == nil {
			t.secretValues = map[*Document]*secret.Values{}
		}
		t.secretValues[d] = secret.In(d.Unstructured(), d.Secrets...)
	}
	return t.secretValues[d]
}
