package main

import (
	"fmt"
	"slices"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/crdpolicy/crdpolicy/evaluator"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

func init() { register(evalCommand) }

func evalCommand() *cli.Command {
	return &cli.Command{
		Name:      "eval",
		Usage:     "report what each target would refuse, drop or warn about",
		ArgsUsage: "[PATH...]",
		Description: `A PATH is a file, a folder, a chart, a kustomization, or - for standard input.
Targets and paths may come from .crdpolicy.yaml instead.

crdpolicy eval -b k8s-1.34 ./manifests
helm template ./chart | crdpolicy eval -b k8s-1.29..k8s-1.34
crdpolicy eval --from k8s-1.29 -b k8s-1.34 .`,
		Flags: slices.Concat(targetFlags(), inputFlags(), reportFlags(), []cli.Flag{
			&cli.StringFlag{Name: "from", Usage: "report only what an upgrade from `TARGET` brings"},
			fetchFlag(),
			baselineFlag(),
			&cli.BoolFlag{Name: "update-baseline", Usage: "record today's violations in the baseline"},
			&cli.BoolFlag{Name: "changed", Usage: "take the paths as the files of a commit, and check all that uses them"},
			&cli.BoolFlag{Name: "profile", Usage: "print the time spent in each rule to standard error"},
		}),
		Action: reporting(eval),
	}
}

func baselineFlag() cli.Flag {
	return &cli.StringFlag{Name: "baseline", TakesFile: true, Usage: "suppress the violations recorded in `FILE`"}
}

func eval(c *cli.Context, o evaluator.Options) (*result.Report, error) {
	o.From, o.Changed = c.String("from"), c.Bool("changed")
	o.Baseline, o.UpdateBaseline = c.String("baseline"), c.Bool("update-baseline")
	if c.Bool("profile") {
		o.Profile = func(times []evaluator.RuleTime) {
			for _, t := range times {
				_, _ = fmt.Fprintf(c.App.ErrWriter, "%12s %8d runs  %s\n", t.Time.Round(time.Microsecond), t.Runs, t.Rule)
			}
		}
	}
	readPipe(c, &o)
	return evaluator.Eval(c.Context, o)
}
