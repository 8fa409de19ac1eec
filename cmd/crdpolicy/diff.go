package main

import (
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/crdpolicy/crdpolicy/evaluator"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

func init() { register(diffCommand) }

func diffCommand() *cli.Command {
	return &cli.Command{
		Name:      "diff",
		Usage:     "tell what a change does, and whether it deploys",
		ArgsUsage: "OLD NEW",
		Description: `OLD and NEW are each a file, a folder, a chart, - for standard input, or REVISION:PATH in git.

crdpolicy diff -b k8s-1.34 main:. .
kubectl get crd pools.example.com -o yaml | crdpolicy diff -b k8s-1.34 - pools.yaml
crdpolicy diff -b k8s-1.34 v1.2.0:crds crds --objects pools-in-production.yaml`,
		Flags: slices.Concat(targetFlags(), inputFlags(), reportFlags(), []cli.Flag{
			fetchFlag(),
			baselineFlag(),
			&cli.StringSliceFlag{
				Name: "objects", TakesFile: true, KeepSpace: true, Usage: "check the existing resources under `PATH` against the new CRDs",
			},
		}),
		Action: reporting(diff),
	}
}

func diff(c *cli.Context, o evaluator.Options) (*result.Report, error) {
	if len(o.Paths) != 2 {
		return nil, fmt.Errorf("diff takes two paths, OLD and NEW, not %d", len(o.Paths))
	}
	o.Baseline = c.String("baseline")
	return evaluator.Diff(c.Context, evaluator.DiffOptions{Options: o, Old: o.Paths[0], New: o.Paths[1], Objects: c.StringSlice("objects")})
}
