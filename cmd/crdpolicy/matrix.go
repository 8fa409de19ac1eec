package main

import (
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/crdpolicy/crdpolicy/evaluator"
	"github.com/crdpolicy/crdpolicy/evaluator/report"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

func init() { register(matrixCommand) }

func matrixCommand() *cli.Command {
	return &cli.Command{
		Name:      "matrix",
		Usage:     "show which releases take these manifests",
		ArgsUsage: "[PATH...]",
		Description: `Without -b it tries every release of Kubernetes, and fails only if each has an error.
With -b it fails if any of those targets has one.

crdpolicy matrix .
crdpolicy matrix -b k8s-1.29..latest -o markdown ./chart`,
		Flags: slices.Concat(targetFlags(), inputFlags(), []cli.Flag{
			outputFlag("text", "markdown", "json"),
			fetchFlag(),
			failOnUncheckedFlag(),
			&cli.BoolFlag{Name: "verbose", Usage: "list every finding that ends a range, not just the first"},
		}),
		Action: matrix,
	}
}

func matrix(c *cli.Context) error {
	o, err := options(c)
	if err != nil {
		return err
	}
	readPipe(c, &o)
	stop := startProgress(c.App.ErrWriter, &o)
	grid, err := evaluator.Matrix(c.Context, o)
	stop()
	if err != nil {
		return err
	}
	layout := report.Options{Color: useColor(c), Width: terminalWidth(c.App.Writer), Verbose: c.Bool("verbose")}
	if err := report.WriteMatrix(c.App.Writer, c.String("output"), grid, layout); err != nil {
		return err
	}
	printNotices(c, grid.Notices)

	failing := len(slices.DeleteFunc(slices.Clone(grid.Targets), func(t result.TargetCounts) bool {
		return t.Errors == 0 && (t.Unchecked == 0 || !c.Bool("fail-on-unchecked"))
	}))
	if failing == len(grid.Targets) || failing > 0 && len(o.Targets) > 0 {
		return errFindings
	}
	return nil
}
