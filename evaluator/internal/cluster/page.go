package cluster

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/spool"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

// entry is an object to judge, with how it was come by.
type entry struct {
	Object     json.RawMessage
	Authorship *manifest.Authorship
}

// page is the content of a build.
type page struct {
	Entries   []entry
	Unchecked []result.Unchecked
}

func (p *page) add(o object, from manifest.Authorship) error {
	redact(o)
	text, err := json.Marshal(o.Object)
	p.Entries = append(p.Entries, entry{Object: text, Authorship: &from})
	return err
}

// keep stores the page, since a build may be loaded again and the cluster would have moved on.
func (p *page) keep(in *spool.Spool) (render.Build, error) {
	text, err := json.Marshal(p)
	if err != nil {
		return render.Build{}, err
	}
	kept, err := in.Keep(text)
	return render.Build{Load: func(context.Context, render.Environment) (render.Output, error) { return loadPage(kept) }}, err
}

func loadPage(kept spool.Text) (render.Output, error) {
	var p page
	text, err := kept()
	if err == nil {
		err = json.Unmarshal(text, &p)
	}
	if err != nil {
		return render.Output{}, fmt.Errorf("reading the cluster's objects back: %w", err)
	}
	batch := render.Output{Unchecked: p.Unchecked}
	for _, e := range p.Entries {
		document, err := manifest.FromJSON("", e.Object)
		if err != nil {
			batch.Unchecked = append(batch.Unchecked, result.Unchecked{Object: identityIn(e.Object), Reason: err.Error()})
			continue
		}
		document.Origin, document.Authorship = e.Authorship.Origin, e.Authorship
		batch.Documents = append(batch.Documents, document)
	}
	return batch, nil
}

// identityIn names an object that is past the reader's limits.
func identityIn(text []byte) result.Object {
	var head struct {
		APIVersion, Kind string
		Metadata         struct{ Namespace, Name string }
	}
	_ = json.Unmarshal(text, &head) // a part of the wrong type stays empty
	return result.Object{APIVersion: head.APIVersion, Kind: head.Kind, Namespace: head.Metadata.Namespace, Name: head.Metadata.Name}
}
