package kustomize

import (
	"context"
	"path/filepath"
	"slices"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/workspace"
)

// Use is what a tool does with the objects of a build. The zero value takes them as they are.
type Use struct {
	// Rewrite, if set, changes the JSON of an object into the YAML or JSON that is applied.
	Rewrite func(text []byte) ([]byte, error)
	// Skip is that of render.Environment.
	Skip func(text []byte) bool
	// Amender, if set, is the object that amends the kustomization. It is blamed for what that does not explain.
	Amender *manifest.Document
}

// assembly turns the text of a build into documents that point into the user's files.
type assembly struct {
	render.Output
	Use
	build *Build
	root  string
	// originals holds the objects of each file as its author wrote them. They are read when a position is needed.
	originals map[string]func() []*manifest.Document
}

// Output builds the folder once, and gives its objects on each call.
func (b *Build) Output(ctx context.Context, use Use) (render.Output, error) {
	outcome, err := b.run(ctx)
	if err != nil {
		return render.Output{}, err
	}
	a := &assembly{Use: use, build: b, root: b.Host.Files.RealPath(b.Dir), originals: map[string]func() []*manifest.Document{}}
	for _, o := range outcome.Objects {
		a.addObject(o)
	}
	isExplained := false
	for _, file := range outcome.Unbuilt {
		isExplained = a.addUnbuilt(file) || isExplained
	}
	for _, omission := range outcome.Omissions {
		file, line := a.place(omission)
		a.Output.Skip(file, line, omission.Text)
	}
	a.Basis = outcome.Basis
	switch failure := outcome.Failure; {
	case outcome.IsStopped:
		file, line := a.place(*failure)
		a.Fail(file, line, render.BuildStopped, failure.Text)
	case failure != nil && !isExplained:
		file, line := a.place(*failure)
		a.Fail(file, line, render.BuildFailed, "kustomize cannot build it: "+failure.Text)
	}
	return a.Output, nil
}

// name gives a real path as the user would write it.
func (a *assembly) name(path string) string {
	relative, err := filepath.Rel(a.root, path)
	if err != nil || !workspace.Within(a.build.Repository, path) && workspace.Within(a.build.Repository, a.root) {
		return path
	}
	return filepath.Join(a.build.Dir, relative)
}

func (a *assembly) place(r remark) (file string, line int) {
	amendment := a.build.Amendment
	if a.Amender != nil && filepath.Dir(r.File) == a.root && r.Line == 0 && (amendment.Generates || len(amendment.Patches)+len(amendment.Components) > 0) {
		return a.Amender.File, a.Amender.Line
	}
	return a.name(r.File), r.Line
}

func (a *assembly) addObject(o object) {
	text, failure := o.Text, error(nil)
	if a.Rewrite != nil {
		if text, failure = a.Rewrite(text); failure != nil {
			text = o.Text
		}
	}
	if failure == nil && a.Use.Skip != nil && a.Use.Skip(text) {
		return
	}
	for _, d := range a.build.Host.Memo.Parse(a.name(o.From.File), text) {
		if d.Walked, d.Line, d.Locator = true, o.From.Line, nil; !o.From.Generated && d.Line > 0 && d.Object != nil {
			d.Locator = &originalLocator{built: d, original: a.original(o.From, d)}
		}
		for i := range d.Problems {
			d.Problems[i].At = manifest.Position{Line: d.Line}
		}
		if failure != nil {
			d = d.Fault(nil, render.BuildFailed, failure.Error())
		}
		a.Documents = append(a.Documents, d)
	}
}

// addUnbuilt reports whether the file's own fault, or its being a template, is what stopped the build.
func (a *assembly) addUnbuilt(file string) (isCause bool) {
	content, err := render.ReadFile(a.build.Host.Files, file)
	if err != nil {
		return false
	}
	parsed := render.ParseWalked(a.name(file), 1, content)
	a.Add(parsed)
	if slices.ContainsFunc(parsed.Documents, isFaulty) {
		return true
	}
	if !slices.ContainsFunc(manifest.Parse(file, 1, content), isFaulty) {
		return false
	}
	if len(parsed.Unchecked) == 0 {
		a.Output.Skip(a.name(file), 0, "its kustomization is not built, since a placeholder in this file is not filled in")
	}
	return true
}

func isFaulty(d *manifest.Document) bool {
	return len(d.Problems) > 0 || d.Text("kind") == ""
}

// original gives a built object as it is written.
func (a *assembly) original(from origin, d *manifest.Document) func() *manifest.Document {
	files, name, kind := a.build.Host.Files, d.File, d.Text("kind")
	if a.originals[from.File] == nil {
		a.originals[from.File] = sync.OnceValue(func() []*manifest.Document {
			content, _ := render.ReadFile(files, from.File) // Without it, a finding has only the object's line.
			return manifest.Parse(name, 1, content)
		})
	}
	written := a.originals[from.File]
	return func() *manifest.Document {
		all := written()
		at, _ := slices.BinarySearchFunc(all, from.Line, func(d *manifest.Document, line int) int { return d.Line - line })
		for ; at < len(all) && all[at].Line == from.Line; at++ {
			if all[at].Text("kind") == kind {
				return all[at]
			}
		}
		return &manifest.Document{Line: from.Line}
	}
}

// originalLocator finds a value of a built object in the text of the resource, which patches may have rearranged.
type originalLocator struct {
	built    *manifest.Document
	original func() *manifest.Document
}

// Locate shows no line of text for a value that the build brought or changed: it would not be the one at fault.
func (l *originalLocator) Locate(path manifest.Path) manifest.Position {
	var written manifest.Path
	original := l.original()
	for i, step := range path {
		if holder := original.Get(written); holder != nil {
			if items, isList := holder.Value.(*ast.Array); isList {
				if step = indexIn(items, l.built.Get(path[:i+1]), step, l.built.Get(path[:i])); step == nil {
					break
				}
			}
		}
		written = append(written, step)
	}
	at := original.Locate(written)
	if before, after := original.Get(written), l.built.Get(path); after != nil &&
		(before == nil || len(written) < len(path) || ast.IsScalar(after.Value) && !after.Equal(before)) {
		at.Text = ""
	}
	return at
}

// indexIn finds an item of a built list among the written ones: by its value, its name, or else its place.
func indexIn(written *ast.Array, item, index, list *ast.Term) *ast.Term {
	if item == nil {
		return index
	}
	name := item.Get(ast.InternedTerm("name"))
	matches := func(candidate *ast.Term) bool {
		return candidate != nil && (candidate.Equal(item) || name != nil && name.Equal(candidate.Get(ast.InternedTerm("name"))))
	}
	if matches(written.Get(index)) {
		return index
	}
	for i := range written.Len() {
		if matches(written.Elem(i)) {
			return ast.InternedTerm(i)
		}
	}
	if built, isList := list.Value.(*ast.Array); isList && built.Len() == written.Len() {
		return index
	}
	return nil
}
