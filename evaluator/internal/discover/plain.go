package discover

import (
	"bytes"
	"context"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

// plainBuilds yields the builds of a file that no other build uses.
func (s *Tree) plainBuilds(f *file, yield func(render.Build, error) bool) bool {
	b := render.Build{Path: f.path, Row: filepath.Dir(f.path), Cluster: f.cluster, SkipIndex: true, Size: 1}
	if f.stream != nil {
		b.Row = f.path
	}
	if len(f.sections) == 0 {
		b.Load = passingOver(f.path, noManifest)
		return yield(b, nil)
	}
	for i := range f.sections {
		part := &f.sections[i]
		b.Size, b.Digest, b.SkipIndex, b.SkipNamespaces = part.size, part.digest, !part.mayBeIndexed, !part.mayBeNamespace
		b.Load = func(_ context.Context, env render.Environment) (render.Output, error) {
			return s.load(f, part, env.Skip)
		}
		if !yield(b, nil) {
			return false
		}
	}
	return true
}

const noManifest = "it is no manifest"

func (s *Tree) load(f *file, part *section, skip func([]byte) bool) (output render.Output, err error) {
	content, err := part.text()
	if err != nil {
		return output, err
	}
	parse := func(line int, text []byte) {
		if f.named {
			output.Documents = append(output.Documents, manifest.Parse(f.path, line, text)...)
		} else {
			output.Add(render.ParseWalked(f.path, line, text))
		}
	}
	if skip == nil {
		parse(part.line, content)
	} else {
		for chunk := range manifest.Chunks(content, 1) {
			if !skip(chunk.Text) {
				// The few documents that are picked may be kept, and must not keep the others' text.
				parse(part.line+chunk.Line-1, bytes.Clone(chunk.Text))
			}
		}
	}
	if !f.named {
		output = sift(output, s.surroundingsOf(f))
		s.doubtUnused(&output, f.cluster)
	}
	for _, d := range output.Documents {
		output.Documents = append(output.Documents, d.Embedded()...)
	}
	if f.named && skip == nil || len(output.Documents)+len(output.Unchecked) > 0 {
		output.Files = []string{f.path}
	}
	if f.stream != nil && bytes.Contains(content, []byte(helmSource)) {
		nameByHelmSource(output.Documents)
	}
	return output, nil
}

// sift keeps the documents of a walked file that are whole manifests. That one is a patch is a guess, and so no pass.
func sift(parsed render.Output, around surroundings) render.Output {
	output := render.Output{Unchecked: parsed.Unchecked, Incomplete: parsed.Incomplete}
	amongManifests := len(parsed.Documents) > 1 &&
		slices.ContainsFunc(parsed.Documents, func(d *manifest.Document) bool { return d.Object != nil && isManifest(d, false) })
	for _, d := range parsed.Documents {
		switch {
		case !isManifest(d, amongManifests):
			output.PassOver(d.File, d.Line, noManifest)
		case isPatch(d, around):
			output.Unchecked = append(output.Unchecked, result.Unchecked{
				File: d.File, Line: d.Line, Object: d.Identity(),
				Reason: "it looks like an unused patch, since no kustomization lists it; name its file to have it judged as a whole object",
			})
		default:
			output.Documents = append(output.Documents, d)
		}
	}
	return output
}

const helmSource = "# Source: "

// nameByHelmSource names each document of `helm template` by the template that produced it.
func nameByHelmSource(documents []*manifest.Document) {
	for _, d := range documents {
		for _, comment := range d.HeadComments() {
			if template, found := strings.CutPrefix(comment, helmSource); found {
				d.Rendered, d.Build, d.Origin = true, standardInput, "standard input, line "+strconv.Itoa(d.Line)
				render.Relocate(d, strings.TrimSpace(template), func(at manifest.Position) manifest.Position {
					return manifest.Position{Comments: at.Comments}
				})
				break
			}
		}
	}
}
