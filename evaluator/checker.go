package evaluator

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/config"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/discover"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/engine"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/filter"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/fix"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/remote"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render/worker"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/request"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/session"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/workspace"
)

// Checker holds the settings, the targets and the compiled rules, so that an editor or a server can check again and
// again without paying for them. It reads the manifests anew on each call, and is safe for concurrent use.
type Checker struct {
	// options are the caller's, with the gaps filled from the settings.
	options  Options
	settings *config.Config
	engine   *engine.Engine

	targets []*target.Target
	// groupTargets holds the targets of most paths, and then those of each of the settings' TargetGroups.
	// It is nil if all paths have all targets.
	groupTargets [][]*target.Target
	// upgrade is nil without Options.From.
	upgrade *filter.Upgrade
	notices []string
}

// Input is what one call of a Checker reads.
type Input struct {
	// Paths and Stdin take the place of those in the Options, if there are any paths.
	Paths []string
	Stdin io.Reader
	// Edits holds contents, by path, that take the place of stored files, such as an editor's unsaved buffers.
	Edits map[string][]byte
}

// Open reads the settings and the policies, and resolves the targets. A Checker needs no closing.
func Open(options Options) (*Checker, error) {
	return open(options, "")
}

// open takes the fallback, which may be "", where neither the options nor the settings name a target.
func open(given Options, fallback string) (*Checker, error) {
	options, settings, err := loadSettings(given)
	if err != nil {
		return nil, err
	}
	if fallback != "" && len(options.Targets)+len(settings.Targets) == 0 {
		settings.Targets = []string{fallback}
	}
	c := &Checker{options: options, settings: settings}
	var starting errgroup.Group
	starting.Go(c.resolveTargets)
	starting.Go(func() (err error) {
		c.engine, err = engine.New(engine.Options{Policies: options.Policies, Profile: options.Profile != nil})
		return err
	})
	if err := starting.Wait(); err != nil {
		return nil, err
	}
	if err := settings.CheckRules(c.engine.Catalog.IDs()); err != nil {
		return nil, err
	}
	if options.From != "" {
		c.upgrade, err = c.planUpgrade()
	}
	return c, err
}

// begin starts one command. The caller must pass the session to end.
func (c *Checker) begin(input Input) *session.Session {
	o := c.options
	if len(input.Paths) > 0 {
		o.Paths, o.Stdin = input.Paths, input.Stdin
	}
	edits := map[string][]byte{}
	for path, content := range input.Edits {
		edits[workspace.Disk().RealPath(path)] = content
	}
	// What the caller names outright is read even if the settings ignore it.
	askedFor := slices.DeleteFunc(slices.Clone(o.Paths), func(path string) bool { return o.Changed || !c.settings.Ignores(path) })
	ignores := func(path string) bool { return c.settings.Ignores(path) && !c.settings.Under(askedFor, path) }

	store := remote.New(remote.Options{Cache: o.Cache, Mirrors: c.settings.Mirrors, Online: o.Fetch, Downloading: o.Downloading})
	return &session.Session{
		Store:    store,
		Settings: c.settings, Engine: c.engine, Targets: c.targets, TargetsFor: c.targetsFor, CRDs: o.CRDs,
		Clusters: o.Clusters, Apply: manifest.Method(o.Apply), Ignores: ignores, Notices: slices.Clone(c.notices), Progress: o.Progress,
		Reading: discover.Options{
			Host:  worker.Host{Files: workspace.Disk().WithEdits(edits), Sources: store, Timeout: o.BuildTimeout, Memo: &render.Memo{}, Built: o.Building},
			Paths: o.Paths, Stdin: o.Stdin, Changed: o.Changed,
			Values: o.Values, Set: o.Set, APIVersions: o.APIVersions, ValueSets: c.valueSets,
			Roots: c.roots(), Folders: c.settings.Sources, ReleaseName: o.ReleaseName, Namespace: o.Namespace,
			// The hook walks the whole repository, and must agree with a run on the settings' paths.
			Ignore: func(path string, dir bool) bool { return ignores(path) || o.Changed && c.settings.Outside(path, dir) },
		},
	}
}

// end closes a session, and reports the profile if one was asked for.
func (c *Checker) end(s *session.Session, err *error) {
	if *err = errors.Join(*err, s.Close()); *err != nil || c.options.Profile == nil {
		return
	}
	var times []RuleTime
	c.engine.Profile(func(rule string, runs int, spent time.Duration) { times = append(times, RuleTime{rule, runs, spent}) })
	slices.SortStableFunc(times, func(a, b RuleTime) int { return cmp.Compare(b.Time, a.Time) })
	c.options.Profile(times)
}

// record adds outcomes to a run.
func record(run *session.Run, outcomes request.Outcomes) error {
	for outcome, err := range outcomes {
		if err != nil {
			return err
		}
		fix.Mark(outcome)
		run.Record(outcome)
	}
	return nil
}
