package evaluator

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/cluster"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/filter"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/pipeline"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/request"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/snapshot"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

// Cluster says how to reach a live cluster. What is empty follows kubectl's conventions.
type Cluster struct {
	Kubeconfig, Context string
	// Timeout bounds each request. It is 30 seconds unless set.
	Timeout time.Duration
}

// Scan reports what each target would do with what people have applied to a cluster. It only reads.
// With no namespace it reads all of them, and the objects outside any. With no target it takes the release after the cluster's.
func Scan(ctx context.Context, options Options, reach Cluster, namespace string) (report *result.Report, err error) {
	live, err := cluster.Connect(ctx, cluster.Options(reach))
	if err != nil {
		return nil, err
	}
	var notices []string
	c, err := openPathless(options)
	if errors.Is(err, errNoTarget) {
		if options.Targets, notices, err = nextTarget(ctx, live); err == nil {
			c, err = openPathless(options)
		}
	}
	if err != nil {
		return nil, err
	}
	s := c.begin(Input{})
	defer c.end(s, &err)

	scan, err := live.Scan(ctx, namespace, s.Targets[0])
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, scan.Close()) }()

	inputs, err := s.Inputs(ctx, scan.Builds(ctx))
	if err != nil {
		return nil, err
	}
	guards, lacks, err := scan.Admission(ctx)
	if err != nil {
		return nil, err
	}
	definitions := scan.Definitions(ctx, inputs.Supplied)
	inputs.Supplied = func(yield func(render.Build, error) bool) {
		if yield(guards, nil) {
			definitions(yield)
		}
	}
	taken, err := snapshot.Take(ctx, inputs)
	if err != nil {
		return nil, err
	}
	s.Notices = slices.Concat(s.Notices, notices, lacks)
	run := s.NewRun()
	for outcome, err := range pipeline.Run(ctx, s.Judge(taken), taken.Requests(ctx, request.Existing)) {
		if err != nil {
			return nil, err
		}
		filter.Blame(outcome)
		run.Record(outcome)
	}
	report, _ = run.Finish()
	return report, nil
}

// openPathless is Open for a command that reads no paths, so that the targets set for certain paths do not apply.
func openPathless(options Options) (*Checker, error) {
	options.From = ""
	c, err := Open(options)
	if err != nil || c.groupTargets == nil {
		return c, err
	}
	if c.targets, c.groupTargets = c.groupTargets[0], nil; len(c.targets) == 0 {
		return nil, errNoTarget
	}
	return c, nil
}

// nextTarget names the release that a cluster upgrades to, of its own distribution.
func nextTarget(ctx context.Context, live *cluster.Cluster) (targets, notices []string, err error) {
	switch openShift, err := live.OpenShift(ctx); {
	case errors.Is(err, cluster.ErrOpenShiftVersion):
		return targetAfter("openshift-", live.Version, func(t Target) string { return t.Kubernetes })
	case err != nil:
		return nil, nil, err
	case openShift != "":
		return targetAfter("openshift-", openShift, func(t Target) string { return strings.TrimPrefix(t.Name, "openshift-") })
	}
	return targetAfter("k8s-", live.Version, func(t Target) string { return t.Kubernetes })
}

// targetAfter names a distribution's first target whose release is past the reported one, or its newest, with a notice.
func targetAfter(prefix, reported string, release func(Target) string) (targets, notices []string, err error) {
	current, err := version.ParseGeneric(reported)
	if err != nil {
		return nil, nil, fmt.Errorf("cannot tell the release after the cluster's; name a target with -b: %w", err)
	}
	known := slices.DeleteFunc(Targets(), func(t Target) bool { return !strings.HasPrefix(t.Name, prefix) })
	for _, t := range known {
		if version.MustParseGeneric(release(t)).GreaterThan(current) {
			return []string{t.Name}, nil, nil
		}
	}
	newest := known[len(known)-1].Name
	return []string{newest}, []string{fmt.Sprintf("the cluster runs %s, and this crdpolicy knows no later release; the target is %s", reported, newest)}, nil
}
