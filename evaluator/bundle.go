package evaluator

import (
	"context"
	"fmt"
	"io"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/cluster"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/engine"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/export"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
)

// Target describes a target that is built in.
type Target struct {
	Name string `json:"name"`
	// Kubernetes is its release, such as "1.34".
	Kubernetes string `json:"kubernetes"`
	// OwnTypes says that the fields of a distribution's own kinds are checked, as those of Kubernetes always are.
	OwnTypes bool `json:"ownTypes"`
}

// Targets lists those of Kubernetes and then those of OpenShift, each oldest first.
func Targets() []Target {
	var targets []Target
	for _, known := range target.Known() {
		targets = append(targets, Target(known))
	}
	return targets
}

// BuildBundle writes the one target of the options as an OPA bundle, which Options.Targets takes too.
// The same binary and options give the same bytes.
func BuildBundle(_ context.Context, w io.Writer, options Options) error {
	targets, catalog, err := exportable(options)
	if err != nil {
		return err
	}
	if len(targets) != 1 {
		return fmt.Errorf("a bundle holds one target, and %d are named", len(targets))
	}
	return export.Bundle(w, catalog, targets[0])
}

// CaptureBundle writes what a cluster serves as a bundle, which Options.Targets and Options.CRDs take.
// The notices say what the cluster would not show.
func CaptureBundle(ctx context.Context, w io.Writer, reach Cluster) (notices []string, err error) {
	live, err := cluster.Connect(ctx, cluster.Options(reach))
	if err != nil {
		return nil, err
	}
	captured, err := live.Capture(ctx)
	if err != nil {
		return nil, err
	}
	t, err := target.FromCluster(captured, target.Options{})
	if err != nil {
		return nil, err
	}
	catalog, err := engine.Builtin()
	if err != nil {
		return nil, err
	}
	return t.Notices, export.Bundle(w, catalog, t)
}

// Enforcement says how Gatekeeper acts on findings.
type Enforcement struct {
	// Action is what an error leads to: "deny", which is the default, "warn" or "dryrun". A warning never denies.
	Action string
	// ExcludedNamespaces may each begin or end with "*".
	ExcludedNamespaces []string
	// AllowIgnore lets an object's crdpolicy.io/ignore annotation silence rules.
	AllowIgnore bool
}

// GatekeeperFile is one ConstraintTemplate or Constraint. Its text begins with "---", so that files can be joined.
type GatekeeperFile struct {
	// Path is in the folder "templates" or "constraints", with a slash.
	Path string
	Text []byte
}

// SameTarget says whether the text is that of a GatekeeperFile too, and for the same target.
func (f GatekeeperFile) SameTarget(text []byte) bool {
	return export.File(f).SameTarget(text)
}

// Gatekeeper gives the ConstraintTemplates of each target, and then their Constraints.
func Gatekeeper(_ context.Context, options Options, enforcement Enforcement) ([]GatekeeperFile, error) {
	targets, catalog, err := exportable(options)
	if err != nil {
		return nil, err
	}
	var all []GatekeeperFile
	for _, t := range targets {
		files, err := export.Gatekeeper(catalog, t, export.GatekeeperOptions(enforcement))
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			all = append(all, GatekeeperFile(file))
		}
	}
	return all, nil
}

// exportable gives the targets, and the rules as other hosts run them.
func exportable(options Options) ([]*target.Target, *engine.Catalog, error) {
	c, err := openPathless(options)
	if err != nil {
		return nil, nil, err
	}
	portable, err := engine.New(engine.Options{Policies: c.options.Policies, Portable: true})
	if err != nil {
		return nil, nil, err
	}
	return c.targets, portable.Catalog, nil
}
