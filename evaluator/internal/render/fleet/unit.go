package fleet

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render/helm"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render/kustomize"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/secret"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

// Unit is a build that a deployer asks for.
type Unit struct {
	render.Build
	Of *Deployer
	// Root, if set, is the kustomization that it builds, and Claims the real paths of the other files and folders whose
	// objects it gives. None of those is judged on its own.
	Root   *kustomize.Kustomization
	Claims []string
	// Covers is the real path of a folder in which nothing at all is judged on its own, or "".
	Covers string
	// Inputs are the real paths of further files that its objects depend on.
	Inputs []string
	// Leads says that its objects may be deployers, or what those name.
	Leads bool
	// IsFetched says that its files are not the user's.
	IsFetched bool

	documents []*manifest.Document
	// basis is the Basis of the output of a unit whose objects lie elsewhere.
	basis string
}

// NewUnit gives a unit whose objects are delivered as the deployer says. load need not label them.
func (s *Site) NewUnit(d *Deployer, path string, load func(context.Context, render.Environment) (render.Output, error)) *Unit {
	u := &Unit{Of: d, Inputs: []string{d.Real}}
	chain := d.Chain()
	u.Build = render.Build{
		Path: path, Row: cmp.Or(s.Name, path), Cluster: s.Name, Owner: d.Name(),
		Load: func(ctx context.Context, env render.Environment) (render.Output, error) {
			output, err := load(ctx, env)
			output.Basis += u.basis
			for _, document := range output.Documents {
				document.Build, document.Origin = u.Owner, strings.TrimSuffix(chain+", "+document.Origin, ", ")
			}
			return output, err
		},
	}
	return u
}

func (s *Site) note(d *Deployer, output render.Output) *Unit {
	u := s.NewUnit(d, d.File, func(context.Context, render.Environment) (render.Output, error) {
		fresh := output
		fresh.Documents, fresh.Unchecked = nil, slices.Clone(output.Unchecked)
		for _, document := range output.Documents {
			copied := *document
			copied.Origin, fresh.Documents = "", append(fresh.Documents, &copied)
		}
		return fresh, nil
	})
	u.SkipIndex = true
	return u
}

// Gap gives a unit that says why what a deployer installs is not checked.
func (s *Site) Gap(d *Deployer, reason string) *Unit {
	// A reason names only sources and references, into which a Secret's value may have been substituted.
	gap := result.Unchecked{File: d.File, Line: d.Line, Object: d.Identity(), Reason: secret.Without(reason, d.Secrets)}
	s.hasGaps = s.hasGaps || d.Text("kind") != "HelmRelease"
	return s.note(d, render.Output{Unchecked: []result.Unchecked{gap}, Incomplete: true})
}

// Absent is Gap for a deployer whose source is not in the tree, so that only a change of the deployer can matter.
func (s *Site) Absent(d *Deployer, reason string) *Unit {
	u := s.Gap(d, reason)
	u.basis = reason
	u.RestsOn(helm.Layer{Text: d.JSON()})
	return u
}

// RestsOn adds values to the basis of a unit that has one.
func (u *Unit) RestsOn(layers ...helm.Layer) {
	for i := 0; u.basis != "" && i < len(layers); i++ {
		u.basis = fmt.Sprintf("%x", sha256.Sum256(slices.Concat([]byte(u.basis+layers[i].Set), layers[i].Text)))
	}
}

// Fault gives a unit that says what is wrong with a field of a deployer. Where it is not known that anything applies
// the deployer as it stands, that is a Gap.
func (s *Site) Fault(d *Deployer, detail string, field ...any) *Unit {
	if s.Name == "" && !s.IsWhole || d.Doubt != "" {
		return s.Gap(d, detail)
	}
	return s.note(d, render.Output{Documents: []*manifest.Document{d.Fault(manifest.NewPath(field...), render.BrokenReference, secret.URLs(detail))}})
}

// Fetched gives the real path of a source that lies elsewhere, or else the unit that says why there is none.
func (s *Site) Fetched(ctx context.Context, d *Deployer, source render.Source, field ...any) (string, *Unit) {
	if strings.Contains(source.URL+source.Chart+source.Version+source.Ref, "${") {
		return "", s.Gap(d, "its source has a variable that is not known")
	}
	if source.URL == "" {
		return "", s.Gap(d, "its source has no URL")
	}
	if s.prefetching != nil {
		s.prefetching.Go(func() { _, _ = s.Path(ctx, source) }) // The answer is kept for the real plan.
		return "", s.Gap(d, "")
	}
	path, err := s.Path(ctx, source)
	switch {
	case err == nil:
		return s.Files.RealPath(path), nil
	case errors.Is(err, render.ErrNoSuchVersion):
		return "", s.Fault(d, source.String()+": "+err.Error(), field...)
	case errors.Is(err, render.ErrNotFetched):
		return "", s.Absent(d, "what it installs lies elsewhere ("+source.String()+"); crdpolicy fetch would get it")
	}
	return "", s.Gap(d, source.String()+": "+err.Error())
}

// Deliver gives the objects of a kustomization or a folder their Delivery. Those of a fetched one point at the deployer.
func Deliver(output render.Output, u *Unit, top string, delivery manifest.Delivery) render.Output {
	for _, d := range output.Documents {
		if d.Delivery = delivery; u.IsFetched {
			pointAt(d, u.Of, nil, "fetched "+below(top, d.File))
		}
	}
	for i := 0; u.IsFetched && i < len(output.Unchecked); i++ {
		output.Unchecked[i].File, output.Unchecked[i].Line = u.Of.File, u.Of.Line
	}
	return output
}

func below(top, file string) string {
	absolute, _ := filepath.Abs(file) // It fails only without a working folder, and Rel then does too.
	if relative, err := filepath.Rel(top, absolute); err == nil && filepath.IsLocal(relative) {
		return filepath.ToSlash(relative)
	}
	return filepath.Base(file)
}

// pointAt moves a document that is not in the user's files to the field of the deployer that asks for it.
func pointAt(d *manifest.Document, deployer *Deployer, field manifest.Path, origin string) {
	at := deployer.Locate(field)
	if len(field) == 0 {
		at = manifest.Position{Line: deployer.Line}
	}
	at.Text = ""
	d.File, d.Line, d.Origin, d.Rendered, d.Locator = deployer.File, at.Line, origin, true, placeLocator(at)
	for i := range d.Problems {
		d.Problems[i].At = at
	}
}

type placeLocator manifest.Position

func (l placeLocator) Locate(manifest.Path) manifest.Position { return manifest.Position(l) }

// MayDeploy is false for a text that holds no deployer.
func MayDeploy(text []byte) bool {
	return bytes.Contains(text, []byte(".toolkit.fluxcd.io/")) || bytes.Contains(text, []byte("fluxcd.controlplane.io/")) ||
		bytes.Contains(text, []byte("argoproj.io/v1")) && bytes.Contains(text, []byte("Application"))
}
