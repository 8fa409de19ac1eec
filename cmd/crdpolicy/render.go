package main

import (
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/crdpolicy/crdpolicy/evaluator"
	"github.com/crdpolicy/crdpolicy/internal/inert"
)

func init() { register(renderCommand) }

func renderCommand() *cli.Command {
	return &cli.Command{
		Name:      "render",
		Usage:     "print the objects that would be sent",
		ArgsUsage: "[PATH...]",
		Description: `It prints what eval judges, as a YAML stream. What cannot be built goes to standard error.

crdpolicy render -b k8s-1.34 ./chart
crdpolicy render -b k8s-1.34 --cluster production .`,
		Flags: slices.Concat(targetFlags(), inputFlags(), []cli.Flag{
			&cli.BoolFlag{Name: "show-secrets", Usage: "print the values of Secrets, which are otherwise masked"},
			fetchFlag(),
			failOnUncheckedFlag(),
		}),
		Action: renderObjects,
	}
}

func renderObjects(c *cli.Context) error {
	o, err := options(c)
	if err != nil {
		return err
	}
	readPipe(c, &o)
	found, err := evaluator.Render(c.Context, c.App.Writer, evaluator.RenderOptions{Options: o, ShowSecrets: c.Bool("show-secrets")})
	if err != nil {
		return err
	}
	for _, v := range found.Violations {
		_, _ = fmt.Fprintln(c.App.ErrWriter, inert.Line(fmt.Sprintf("%s: %s:%d: %s", v.Severity, v.File, v.Line, v.Message)))
	}
	for _, gap := range found.Unchecked {
		_, _ = fmt.Fprintln(c.App.ErrWriter, inert.Line(fmt.Sprintf("not rendered: %s:%d: %s", gap.File, gap.Line, gap.Reason)))
	}
	printNotices(c, found.Notices)
	if found.Summary.Errors > 0 || found.Summary.Unchecked > 0 && c.Bool("fail-on-unchecked") {
		return errFindings
	}
	return nil
}
