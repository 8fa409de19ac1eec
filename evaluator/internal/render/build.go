package render

import (
	"context"
	"iter"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/parallel"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
)

// Builds is a stream of work in a stable order. An error means that the run cannot go on.
type Builds = iter.Seq2[Build, error]

// Build is what one worker takes: a file, a stretch of a long stream, a kustomization, a chart, a page of live objects.
// It is all that the rest of the program knows of a renderer.
type Build struct {
	// Path is the file or folder, as the user would write it.
	Path string
	// Row names the chart, kustomization or folder under which a matrix lists the build.
	Row string
	// Cluster names the cluster of a GitOps tree that receives the objects. What several receive is a Build for each.
	Cluster string
	// Base says that the build is not applied as it stands, and is there only for a row of a matrix.
	Base bool
	// PerTarget says that the documents depend on the Environment, as a chart's do.
	PerTarget bool
	// SkipIndex says that the text rules out any object that others are judged by, such as a CRD.
	SkipIndex bool
	// SkipNamespaces says that it rules out a Namespace. All of those are indexed once admission has anything to go by.
	SkipNamespaces bool
	// Size is that of a plain text in bytes, by which small builds are taken together. It is 0 for others.
	Size int
	// Digest is that of a plain text, by which a diff passes over it unread where the other side has it too. It is 0 for others.
	Digest uint64
	// Owner is the Delivery.Owner of the objects, where a tool installs them as a set.
	Owner string
	// Load gives the output. It is called again, from any goroutine, and must then give the same documents at little
	// cost. Documents take many times the memory of their text, so a build keeps the text.
	Load func(context.Context, Environment) (Output, error)
}

// Environment is what a chart may ask about the cluster. Only Skip is set for a build that is not PerTarget.
type Environment struct {
	Target *target.Target
	// CustomAPIs lists what the known CRDs serve, each as "group/version/Kind".
	CustomAPIs []string
	// Upgrade says that the release exists already.
	Upgrade bool
	// Chance lets a chart draw real random values. Otherwise they are the same in every run.
	Chance bool
	// Skip, if set, is shown the text of each document of a plain file, which is left out if it says so.
	Skip func(text []byte) bool
}

// Listed gives the builds as a stream.
func Listed(builds ...Build) Builds {
	return parallel.Listed(builds)
}
