// Package source finds what there is to check under the user's paths, and cuts it into units of work.
package source

import (
	"context"
	"iter"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

// Units is a stream of work in a stable order. An error means that the run cannot go on.
type Units = iter.Seq2[Unit, error]

// Unit is what one worker takes: a file, a stretch of a long stream, a kustomization, a chart.
type Unit struct {
	// Path is the file or folder, as the user would write it.
	Path string
	// Row names the chart, kustomization or folder under which a matrix lists the unit.
	Row string
	// Base says that the unit is there only because Options.Bases asked for it.
	Base bool
	// PerTarget says that the documents depend on the Environment, as a chart's do.
	// Such units are loaded after all others, once for each target.
	PerTarget bool
	// Load does the costly work. It may be called again, from any goroutine, and then gives the same documents.
	Load func(context.Context, Environment) (Batch, error)
}

// Environment is what a chart may ask about the cluster. It is zero for a unit that is not PerTarget.
type Environment struct {
	Target *target.Target
	// CustomAPIs lists what the known CRDs serve, each as "group/version/Kind".
	CustomAPIs []string
}

// Batch is the content of a Unit.
type Batch struct {
	Documents []*manifest.Document
	// Unchecked lists what could not be built. Bundle is left empty.
	Unchecked []result.Unchecked
	// Files names the files that the documents came from. A run counts each name once.
	Files []string
	// PassedOver counts the files and documents that are not manifests.
	PassedOver int
}
