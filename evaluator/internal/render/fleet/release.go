package fleet

import (
	"bytes"
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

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
