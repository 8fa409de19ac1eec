package main

import (
	"bufio"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/crdpolicy/crdpolicy/evaluator"
)

// targetFlags say what to check against, and where the settings are.
func targetFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringSliceFlag{
			Name: "bundle", Aliases: []string{"b"},
			Usage: "check against `TARGET`: k8s-1.34, 1.11.2, openshift-4.18, latest, k8s-1.29..k8s-1.34 or a built bundle",
		},
		&cli.StringFlag{Name: "client-version", Usage: "take kubectl to be of `VERSION`, not of the target's release"},
		&cli.StringSliceFlag{Name: "feature-gates", Usage: "the server's `GATES`, as in Name=true,Other=false"},
		&cli.StringSliceFlag{Name: "runtime-config", Usage: "the server's `APIS`, as in batch/v2alpha1=true"},
		&cli.StringFlag{Name: "config", TakesFile: true, Usage: "read the settings from `FILE`, not from the nearest .crdpolicy.yaml"},
		&cli.BoolFlag{Name: "no-config", Usage: "read no settings file"},
	}
}

// inputFlags say how to read the paths, and what to use beside them.
func inputFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringSliceFlag{Name: "crds", TakesFile: true, KeepSpace: true, Usage: "judge custom resources by the CRDs at `PATH` or URL"},
		policyFlag(),
		&cli.StringSliceFlag{Name: "values", TakesFile: true, KeepSpace: true, Usage: "render charts with the values in `FILE`"},
		&cli.StringSliceFlag{Name: "set", KeepSpace: true, Usage: "render charts with `KEY=VALUE`"},
		&cli.StringSliceFlag{Name: "api-versions", Usage: "tell charts that the cluster also serves `API`"},
		&cli.StringFlag{Name: "release-name", Usage: "render charts as the release `NAME`"},
		&cli.StringFlag{Name: "namespace", Aliases: []string{"n"}, Usage: "render charts for `NAMESPACE`"},
		&cli.StringFlag{Name: "apply", Usage: "apply files and charts on this `SIDE`: client or server"},
		&cli.StringSliceFlag{Name: "cluster", Usage: "of a GitOps tree, take only the cluster `NAME`"},
	}
}

func policyFlag() cli.Flag {
	return &cli.StringSliceFlag{Name: "policy", TakesFile: true, KeepSpace: true, Usage: "add the Rego rules in `DIR`"}
}

// options gathers what targetFlags, inputFlags and the paths say. A flag that the command lacks stays empty.
func options(c *cli.Context) (evaluator.Options, error) {
	o := evaluator.Options{
		Targets:       commaSeparated(c.StringSlice("bundle")),
		ClientVersion: c.String("client-version"),
		FeatureGates:  strings.Join(c.StringSlice("feature-gates"), ","),
		RuntimeConfig: strings.Join(c.StringSlice("runtime-config"), ","),
		ConfigFile:    c.String("config"),
		Paths:         c.Args().Slice(),
		CRDs:          c.StringSlice("crds"),
		Policies:      c.StringSlice("policy"),
		Values:        c.StringSlice("values"),
		Set:           c.StringSlice("set"),
		APIVersions:   commaSeparated(c.StringSlice("api-versions")),
		ReleaseName:   c.String("release-name"),
		Namespace:     c.String("namespace"),
		Apply:         c.String("apply"),
		Clusters:      commaSeparated(c.StringSlice("cluster")),
		Fetch:         c.Bool("fetch"),
		Stdin:         newStdin(c.Context),
	}
	var err error
	switch {
	case c.IsSet("bundle") && len(o.Targets) == 0:
		err = errors.New("-b is empty; name a target")
	case c.Bool("no-config") && o.ConfigFile != "":
		err = errors.New("--config and --no-config contradict each other")
	case !c.Bool("no-config") && o.ConfigFile == "":
		o.ConfigFile, err = evaluator.FindConfig(".")
	}
	return o, err
}

// readPipe makes piped input the path of a run that names none.
// The settings' paths win over an empty pipe, such as CI systems give every step.
func readPipe(c *cli.Context, o *evaluator.Options) {
	if len(o.Paths) > 0 || o.Changed || slices.Contains(o.CRDs, "-") || !stdinIsPiped() {
		return
	}
	if o.ConfigFile == "" {
		o.Paths = []string{"-"}
		return
	}

	const patience = 5 * time.Second
	hint := time.AfterFunc(patience, func() {
		_, _ = fmt.Fprintln(c.App.ErrWriter, "crdpolicy: waiting for standard input; to check files instead, name them or add </dev/null")
	})
	defer hint.Stop()

	buffered := bufio.NewReader(o.Stdin)
	if _, err := buffered.Peek(1); err == nil {
		o.Paths, o.Stdin = []string{"-"}, buffered
	}
}

func commaSeparated(values []string) []string {
	var items []string
	for item := range strings.SplitSeq(strings.Join(values, ","), ",") {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}
