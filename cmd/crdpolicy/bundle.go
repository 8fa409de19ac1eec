package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/moby/sys/atomicwriter"
	"github.com/urfave/cli/v2"

	"github.com/crdpolicy/crdpolicy/evaluator"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

func init() { register(bundleCommand) }

func bundleCommand() *cli.Command {
	archive := func() []cli.Flag {
		return []cli.Flag{&cli.StringFlag{Name: "out", TakesFile: true, Usage: "write to `FILE.tar.gz`"}}
	}
	return &cli.Command{
		Name:  "bundle",
		Usage: "list the targets, export one to OPA or Gatekeeper, or capture one from a cluster",
		Subcommands: []*cli.Command{
			{Name: "list", Usage: "list the targets", Flags: []cli.Flag{outputFlag("text", "json")}, Before: noArguments, Action: listTargets},
			{
				Name:        "build",
				Usage:       "write a target and the rules as an OPA bundle, for opa, conftest and -b",
				Description: "crdpolicy bundle build -b k8s-1.34 --out k8s-1.34.tar.gz",
				Flags:       slices.Concat(targetFlags(), flagsNamed(inputFlags(), "policy"), archive()),
				Before:      noArguments, Action: buildBundle,
			},
			gatekeeperCommand(),
			{
				Name:        "from-cluster",
				Usage:       "capture what a cluster serves, with its CRDs, as a bundle for -b and --crds",
				Description: "crdpolicy bundle from-cluster --context production --out production.tar.gz",
				Flags:       slices.Concat(clusterFlags(), archive()),
				Before:      noArguments, Action: captureBundle,
			},
		},
	}
}

func listTargets(c *cli.Context) error {
	targets := evaluator.Targets()
	if c.String("output") == "json" {
		return writeJSON(c, struct {
			SchemaVersion int                `json:"schemaVersion"`
			Targets       []evaluator.Target `json:"targets"`
		}{result.SchemaVersion, targets})
	}
	table := tabwriter.NewWriter(c.App.Writer, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "TARGET\tKUBERNETES\tFIELDS CHECKED")
	for _, t := range targets {
		checked := "all"
		if !t.OwnTypes {
			checked = "of Kubernetes' kinds only"
		}
		_, _ = fmt.Fprintf(table, "%s\t%s\t%s\n", t.Name, t.Kubernetes, checked)
	}
	return table.Flush()
}

func buildBundle(c *cli.Context) error {
	return writeArchive(c, func(archive *bytes.Buffer) error {
		o, err := options(c)
		if err != nil {
			return err
		}
		return evaluator.BuildBundle(c.Context, archive, o)
	})
}

func captureBundle(c *cli.Context) error {
	return writeArchive(c, func(archive *bytes.Buffer) error {
		notices, err := evaluator.CaptureBundle(c.Context, archive, clusterOf(c))
		printNotices(c, notices)
		return err
	})
}

// writeArchive leaves an older file as it is unless the new one is complete.
func writeArchive(c *cli.Context, build func(*bytes.Buffer) error) error {
	path := c.String("out")
	if !strings.HasSuffix(path, ".tar.gz") {
		return errors.New("name the bundle with --out FILE.tar.gz; -b and --crds know one by that ending")
	}
	var archive bytes.Buffer
	if err := build(&archive); err != nil {
		return err
	}
	return replaceFile(path, archive.Bytes())
}

func replaceFile(path string, content []byte) error {
	if linked, err := filepath.EvalSymlinks(path); err == nil {
		path = linked
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	if err := atomicwriter.WriteFile(path, content, 0o644); err != nil {
		return fmt.Errorf("writing %s: %w", path, err)
	}
	return nil
}
