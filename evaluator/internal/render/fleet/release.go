package fleet

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render/helm"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render/kustomize"
)

// Release is a chart that a deployer installs.
type Release struct {
	// Install has the real path of the chart.
	helm.Install
	Delivery manifest.Delivery
	APIs     []string
	// Fetched names the chart if it is not the user's, and Field leads to where the deployer asks for it.
	Fetched string
	Field   manifest.Path
	// Values are where the user wrote the values, the last one winning.
	Values []Written
	// PostRenderers change what the chart gave, one after another.
	PostRenderers []*kustomize.Amendment
	// Doubt says which values are not known. Secrets are those that came from a Secret.
	Doubt   string
	Secrets []string
}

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

// Install gives the unit of a release.
func (s *Site) Install(ctx context.Context, d *Deployer, r Release) *Unit {
	top := r.Path
	// An artifact has its chart in a folder of the chart's name.
	if entries, _ := s.Files.ReadDir(top); len(entries) == 1 && entries[0].IsDir() {
		top = filepath.Join(top, entries[0].Name())
	}
	hasPlaceholders := d.Walked && slices.ContainsFunc(r.Overrides.Layers, func(l helm.Layer) bool { return bytes.Contains(l.Text, []byte("${")) })
	if r.Path, r.Exact, r.Delivery.Owner = top, true, d.Name(); r.Fetched == "" {
		r.Path = s.Shown(top)
	} else {
		r.Fetched = cmp.Or(s.chartFacts(ctx, top).title, r.Fetched)
	}
	r.Doubt = cmp.Or(r.Doubt, d.Doubt)
	c := &helm.Chart{Install: r.Install, Host: s.Host, APIs: slices.Concat(s.APIs, r.APIs), Delivery: r.Delivery}
	patcher := &kustomize.Patcher{Host: s.Host, Amendments: r.PostRenderers}

	u := s.NewUnit(d, d.File, func(ctx context.Context, env render.Environment) (render.Output, error) {
		output, _, err := c.Output(ctx, env)
		if err == nil && len(r.PostRenderers) > 0 {
			output.Documents, err = patcher.Patch(ctx, output.Documents, d.Document)
		}
		output.Documents = slices.DeleteFunc(output.Documents, func(document *manifest.Document) bool {
			document.Walked, document.Doubt, document.Secrets = hasPlaceholders, r.Doubt, slices.Concat(d.Secrets, r.Secrets)
			r.place(document, d, top)
			isDoubted := document.Object == nil && (r.Doubt != "" || hasPlaceholders) && document.Problems[0].Cause == render.BuildFailed
			if isDoubted {
				output.Skip(document.File, document.Line, cmp.Or(r.Doubt, "a value has a variable that is not known")+", and "+document.Problems[0].Detail)
			}
			return isDoubted
		})
		for i := 0; r.Fetched != "" && i < len(output.Unchecked); i++ {
			output.Unchecked[i].File, output.Unchecked[i].Line = d.File, d.Line
		}
		return output, err
	})
	u.PerTarget, u.IsFetched = true, r.Fetched != ""
	for _, values := range r.Values {
		u.Inputs = append(u.Inputs, s.Files.RealPath(values.In.File))
	}
	if u.Claims = []string{top}; !u.IsFetched {
		u.Inputs = append(u.Inputs, s.chartFacts(ctx, top).inputs...)
	}
	u.Leads = s.chartFacts(ctx, top).mayDeploy
	return u
}

// chartFacts is what is known of a chart before it is rendered.
type chartFacts struct {
	inputs    []string
	mayDeploy bool
	// title is the chart's name and version.
	title string
}

func (t *Tree) chartFacts(ctx context.Context, path string) chartFacts {
	if known, isKnown := t.charts.Load(path); isKnown {
		facts, _ := known.(chartFacts)
		return facts
	}
	c := &helm.Chart{Install: helm.Install{Path: path}, Host: t.Host}
	facts := chartFacts{inputs: c.Inputs(ctx), mayDeploy: c.Mentions(ctx, func(text []byte) bool {
		return MayDeploy(text) && !bytes.Contains(text, []byte("kind: CustomResourceDefinition"))
	})}
	text, _ := t.Files.ReadFile(filepath.Join(path, "Chart.yaml"), manifest.MaxObjectSize) // The build says what is wrong with it.
	for _, d := range manifest.Parse("", 1, text) {
		facts.title = strings.TrimSpace(d.Text("name") + " " + d.Text("version"))
	}
	t.charts.Store(path, facts)
	return facts
}

// place points a document at what the user can edit.
func (r *Release) place(d *manifest.Document, deployer *Deployer, top string) {
	isOwnFile := slices.ContainsFunc(r.Values, func(values Written) bool { return values.In.File == d.File })
	if r.Fetched != "" && !isOwnFile {
		pointAt(d, deployer, r.Field, "chart "+r.Fetched+", "+below(top, d.File))
	}
	if d.Object != nil && len(r.Values) > 0 {
		d.Locator = &valueLocator{rendered: *d, values: r.Values}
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
			if len(wanted) > 5 || strings.HasPrefix(wanted, "-") {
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

// AddText notes that values are the text at a field of an object, so that a finding can point there.
func (r *Release) AddText(holder *manifest.Document, field manifest.Path, text string) {
	for _, values := range manifest.Parse(holder.File, 1, []byte(text)) {
		values.Locator = placeLocator(holder.Locate(field))
		r.Values = append(r.Values, Written{In: values})
	}
}
