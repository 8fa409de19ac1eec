package kustomize

import (
	"context"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"sync"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render/worker"
)

// Patcher runs kustomize over what a chart rendered, as a post-renderer does. It is safe for concurrent use.
type Patcher struct {
	Host       worker.Host
	Amendments []*Amendment

	// builds holds each by the digest of what it is given.
	builds sync.Map
}

// Patch gives the documents as they are after each amendment. A failure is blamed on the object that asks for it.
func (p *Patcher) Patch(ctx context.Context, documents []*manifest.Document, amender *manifest.Document) ([]*manifest.Document, error) {
	for step, amendment := range p.Amendments {
		var kept, given []*manifest.Document
		job, digest := Job{Dir: p.Host.Files.RealPath(".")}, sha256.New()
		job.Amendment = new(*amendment)
		for _, d := range documents {
			if d.Object == nil && d.Problems[0].Cause != render.UnknownHook {
				return documents, nil
			} else if d.Object == nil || d.Delivery.InCRDs || d.Delivery.Hook {
				kept = append(kept, d)
				continue
			}
			job.Amendment.Generated = append(job.Amendment.Generated, inlineName(len(given)))
			given, job.Inline = append(given, d), append(job.Inline, d.JSON())
			digest.Write(job.Inline[len(job.Inline)-1])
		}
		job.Amendment.Generates = true
		known, _ := p.builds.LoadOrStore(string(digest.Sum([]byte{byte(step)})), &Build{Job: job, Host: p.Host})
		build, _ := known.(*Build)
		outcome, err := build.run(ctx)
		if err != nil {
			return nil, err
		}
		if outcome.Failure != nil {
			return append(documents, amender.Fault(manifest.NewPath("spec", "postRenderers", step), render.BuildFailed, "the post-renderer fails: "+outcome.Failure.Text)), nil
		}
		documents = kept
		for _, o := range outcome.Objects {
			var at int
			_, _ = fmt.Sscanf(filepath.Base(o.From.File), inlineFormat, &at) // A patch that replaces all annotations loses the origin.
			for _, d := range manifest.Parse(given[at].File, 1, o.Text) {
				original := given[at]
				d.Line, d.Rendered, d.Delivery, d.Problems = original.Line, true, original.Delivery, original.Problems
				d.Locator, documents = &originalLocator{built: d.With(d.Object), original: func() *manifest.Document { return original }}, append(documents, d)
			}
		}
	}
	return documents, nil
}

const inlineFormat = "rendered-%d.json"

func inlineName(i int) string {
	return fmt.Sprintf(inlineFormat, i)
}
