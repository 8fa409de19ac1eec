package evaluator

import (
	"bufio"
	"cmp"
	"context"
	"io"
	"slices"

	"sigs.k8s.io/yaml"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/request"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/session"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/snapshot"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
	"github.com/crdpolicy/crdpolicy/internal/inert"
)

// RenderOptions says what to render.
type RenderOptions struct {
	Options
	// ShowSecrets prints the values of Secrets, and lets charts draw real random values.
	ShowSecrets bool
}

// Render writes the objects that would be sent, as a YAML stream: each once for every place that it goes to, under a
// comment that names its source. Of several targets it takes the last. The report has what could not be built.
func Render(ctx context.Context, w io.Writer, options RenderOptions) (report *result.Report, err error) {
	options.From = ""
	c, err := Open(options.Options)
	if err != nil {
		return nil, err
	}
	s := c.begin(Input{})
	defer c.end(s, &err)
	_, taken, err := s.Take(ctx, s.Reading, func(inputs *snapshot.Inputs) {
		inputs.Chance = options.ShowSecrets
		inputs.TargetsFor = func(build *render.Build) ([]*target.Target, error) {
			targets, err := s.TargetsFor(build)
			return targets[max(0, len(targets)-1):], err
		}
	})
	if err != nil {
		return nil, err
	}

	out, run, rules := bufio.NewWriter(w), s.NewRun(), s.Judge(taken).Begin()
	for batches, err := range taken.Requests(ctx, request.Create) {
		for i := 0; err == nil && i < len(batches); i++ {
			outcome := request.Outcome{Batch: batches[i], Verdicts: make([]request.Verdict, len(batches[i].Requests))}
			outcome.Unchecked = slices.DeleteFunc(outcome.Unchecked, func(gap result.Unchecked) bool { return gap.Reason == render.IdleTemplate })
			for k := 0; err == nil && k < len(outcome.Requests); k++ {
				if r := outcome.Requests[k]; r.Object.Object == nil {
					outcome.Verdicts[k], err = rules.Verdict(ctx, r, nil)
				} else {
					outcome.Verdicts[k].Request, err = r, writeObject(out, r, options.ShowSecrets)
				}
			}
			if err == nil {
				run.Record(&outcome)
			}
		}
		if err != nil {
			return nil, err
		}
	}
	report, _ = run.Finish()
	return report, cmp.Or(out.Flush(), session.NeedManifest(report, s.Reading.Paths))
}

func writeObject(w io.Writer, r request.Request, showSecrets bool) error {
	d := r.Object
	object := d.Unstructured()
	if !showSecrets {
		object = d.Masked()
	}
	// The encoder escapes what would act on a terminal.
	text, err := yaml.Marshal(object)
	if err != nil {
		return err
	}
	head := "---\n# Source: " + inert.Line(d.File) + "\n"
	for _, label := range [][2]string{{"Origin", d.Origin}, {"Cluster", r.Cluster}} {
		if label[1] != "" {
			head += "# " + label[0] + ": " + inert.Line(label[1]) + "\n"
		}
	}
	_, err = w.Write(append([]byte(head), text...))
	return err
}
