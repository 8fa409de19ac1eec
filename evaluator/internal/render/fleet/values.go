package fleet

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render/helm"
)

// Written is a tree of values in one of the user's documents.
type Written struct {
	In *manifest.Document
	At manifest.Path
}

// AddFile lays a file of values over those so far.
func (r *Release) AddFile(shown string, text []byte) {
	r.Overrides.Layers = append(r.Overrides.Layers, helm.Layer{File: shown, Text: text})
	if documents := manifest.Parse(shown, 1, text); len(documents) == 1 && documents[0].Object != nil {
		r.Values = append(r.Values, Written{In: documents[0]})
	}
}

// AddInline lays the values at a field of the deployer over those so far.
func (r *Release) AddInline(d *Deployer, field ...any) {
	at := manifest.NewPath(field...)
	if values := d.Get(at); values != nil {
		text, _ := json.Marshal(manifest.Native(values.Value)) // Native gives only what JSON can hold.
		r.Overrides.Layers, r.Values = append(r.Overrides.Layers, helm.Layer{Text: text}), append(r.Values, Written{d.Document, at})
	}
}

// AddText notes that values are the text at a field of an object, so that a finding can point there.
func (r *Release) AddText(holder *manifest.Document, field manifest.Path, text string) {
	for _, values := range manifest.Parse(holder.File, 1, []byte(text)) {
		values.Locator = placeLocator(holder.Locate(field))
		r.Values = append(r.Values, Written{In: values})
	}
}

// valueLocator leads from a rendered value to the user's own that it is a copy of.
type valueLocator struct {
	rendered manifest.Document
	values   []Written
}

func (l *valueLocator) Locate(path manifest.Path) manifest.Position {
	if value := l.rendered.Get(path); value != nil && len(path) > 0 {
		for _, values := range slices.Backward(l.values) {
			if source, found := sourceOf(value, path, values); found {
				at := values.In.Locate(source)
				at.File, at.Text = values.In.File, ""
				return at
			}
		}
	}
	return l.rendered.Locate(path)
}

// sourceOf finds the one value that is equal to a rendered one, and whose key is most like its own. A value as common
// as true or 1 proves nothing without a like key.
func sourceOf(value *ast.Term, rendered manifest.Path, values Written) (source manifest.Path, found bool) {
	text := func(term *ast.Term) string { return fmt.Sprint(manifest.Native(term.Value)) }
	wanted, best, ties := text(value), 0, 0
	var search func(term *ast.Term, at manifest.Path)
	search = func(term *ast.Term, at manifest.Path) {
		if ast.IsScalar(term.Value) && ast.IsScalar(value.Value) && text(term) == wanted || term.Equal(value) {
			score := likeness(at, rendered)
			if isDistinctive(wanted) {
				score++
			}
			if score > best {
				source, best, ties = slices.Clone(at), score, 0
			} else if score == best {
				ties++
			}
		}
		switch children := term.Value.(type) {
		case ast.Object:
			children.Foreach(func(key, child *ast.Term) { search(child, append(at, key)) })
		case *ast.Array:
			for i := range children.Len() {
				search(children.Elem(i), append(at, ast.InternedTerm(i)))
			}
		}
	}
	if top := values.In.Get(values.At); top != nil {
		search(top, slices.Clone(values.At))
	}
	return source, best > 0 && ties == 0
}

// isDistinctive reports whether a value is unlikely to recur by chance: it is long, negative, or a quantity such as 4Gi.
func isDistinctive(value string) bool {
	return len(value) > 5 || strings.HasPrefix(value, "-") || strings.ContainsFunc(value, unicode.IsDigit) && strings.ContainsFunc(value, unicode.IsLetter)
}

// likeness counts, twice, the keys that two paths end with alike. "replicaCount" is like "replicas".
func likeness(a, b manifest.Path) (score int) {
	stem := func(step *ast.Term) string {
		key := strings.ToLower(strings.Trim(step.String(), `"`))
		return key[:min(len(key), 6)]
	}
	for i := 1; i <= min(len(a), len(b)) && stem(a[len(a)-i]) == stem(b[len(b)-i]); i++ {
		score += 2
	}
	return score
}
