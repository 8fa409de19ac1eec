package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/crdpolicy/crdpolicy/evaluator"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
	"github.com/crdpolicy/crdpolicy/internal/inert"
)

func init() { register(fetchCommand) }

func fetchCommand() *cli.Command {
	return &cli.Command{
		Name:      "fetch",
		Usage:     "download the charts, bases and CRDs that a tree refers to",
		ArgsUsage: "[PATH...]",
		Description: `They go to CRDPOLICY_CACHE, or else to your cache folder, where every other command finds them.
The exit status is 1 if a version does not exist, and 2 if a source cannot be reached.

crdpolicy fetch .
crdpolicy diff -b k8s-1.34 --fetch main:. .`,
		Flags:  slices.Concat(targetFlags(), inputFlags(), []cli.Flag{outputFlag("text", "json")}),
		Action: fetch,
	}
}

func fetchFlag() cli.Flag {
	return &cli.BoolFlag{Name: "fetch", Usage: "first download what the tree refers to"}
}

func fetch(c *cli.Context) error {
	o, err := options(c)
	if err != nil {
		return err
	}
	stop := startProgress(c.App.ErrWriter, &o)
	sources, err := evaluator.Fetch(c.Context, o)
	if stop(); err != nil {
		return err
	}
	counts := map[result.FetchState]int{}
	var text strings.Builder
	for _, s := range sources {
		counts[s.State]++
		line := fmt.Sprintf("%-10s  %s", s.State, s.Source)
		if s.Reason != "" {
			line += ": " + s.Reason
		} else if !strings.HasSuffix(s.Source, s.Version) {
			line += " (" + s.Version + ")"
		}
		text.WriteString(inert.Line(line) + "\n")
	}
	if len(sources) == 0 {
		text.WriteString("Nothing here refers to another place.\n")
	}
	if c.String("output") == "json" {
		err = writeJSON(c, struct {
			SchemaVersion int              `json:"schemaVersion"`
			Sources       []result.Fetched `json:"sources"`
		}{1, append([]result.Fetched{}, sources...)})
	} else {
		_, err = fmt.Fprint(c.App.Writer, text.String())
	}
	switch {
	case err == nil && counts[result.Failed] > 0:
		return fmt.Errorf("%d of %d sources could not be fetched", counts[result.Failed], len(sources))
	case err == nil && counts[result.Missing] > 0:
		return errFindings
	}
	return err
}
