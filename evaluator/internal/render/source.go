package render

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/secret"
)

// SourceKind says how a Source is fetched.
type SourceKind string

// The kinds of source.
const (
	// HelmChart is a chart in a Helm repository or, with a URL that begins with oci://, in a registry.
	HelmChart     SourceKind = "chart"
	OCIArtifact   SourceKind = "oci"
	GitRepository SourceKind = "git"
	File          SourceKind = "file"
)

// Source is something that a tree refers to and does not hold.
type Source struct {
	Kind SourceKind
	URL  string
	// Chart is the name of a HelmChart below its URL.
	Chart string
	// Version is a chart's version or a range of them, and for git and OCI a range of tags, which wins over Ref.
	// Ref is a branch, tag or commit, and Digest that of an artifact. Any may be empty.
	Version, Ref, Digest string
	// TagFilter, MediaType and Insecure are what Flux calls semverFilter, layerSelector.mediaType and insecure.
	TagFilter, MediaType string
	Insecure             bool
}

// String names the source to the user, without the credentials that its URL may hold.
func (s Source) String() string {
	name := secret.URLs(s.URL)
	if s.Chart != "" {
		name = strings.TrimSuffix(name, "/") + "/" + s.Chart
	}
	return strings.TrimSpace(name + " " + cmp.Or(s.Digest, s.Version, s.Ref))
}

// Sources finds what lies elsewhere.
type Sources interface {
	// Path gives the folder or file that holds the source, to be read through the workspace.
	Path(context.Context, Source) (string, error)
	// IsOnline says that Path may wait for a download, so that it pays to ask for many at once.
	IsOnline() bool
}

// The errors of Sources that a renderer tells apart.
var (
	// ErrNotFetched leaves the objects unchecked.
	ErrNotFetched = errors.New("it is not fetched; crdpolicy fetch would get it")
	// ErrNoSuchVersion fails the build: the source was asked, and lacks what the tree names.
	ErrNoSuchVersion = errors.New("its source has no such version")
)
