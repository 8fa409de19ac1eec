// Command conformance records what real API servers do with the probes, and compares crdpolicy with that.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"regexp"

	"github.com/crdpolicy/crdpolicy/internal/probes"
)

const usage = `usage: conformance record [-dir DIR] [-probes REGEXP] [-again] ASSETS...
       conformance score  [-dir DIR] [-probes REGEXP] [-on RELEASES] [-show]
       conformance mutate [-dir DIR] [-seed N] [-count N] [-show] ASSETS

record asks the kube-apiserver in each ASSETS folder about the probes that lack its verdict.
score prints how far crdpolicy agrees with the recorded verdicts.
mutate changes one value in copies of the probes, asks the server, and prints the score on those.

  -dir     the folder of probes (default testdata/conformance)
  -probes  only the probes whose name matches, such as ^builtin/pod-
  -again   also ask about the probes that have a verdict
  -on      only these releases, such as 1.21,1.29-1.34
  -show    list each disagreement
  -seed    another seed gives other objects (default 1)
  -count   how many objects (default 10000)
`

var errUsage = errors.New("wrong arguments")

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Args[1:], os.Stdout)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "conformance:", err)
		if errors.Is(err, errUsage) {
			fmt.Fprint(os.Stderr, usage)
		}
		os.Exit(2)
	}
}

func run(ctx context.Context, args []string, out io.Writer) error {
	if len(args) == 0 {
		return errUsage
	}
	var releases probes.Releases
	var pattern regexp.Regexp
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	dir := flags.String("dir", "testdata/conformance", "")
	again, show := flags.Bool("again", false, ""), flags.Bool("show", false, "")
	seed, count := flags.Uint64("seed", 1, ""), flags.Int("count", 10000, "")
	flags.TextVar(&pattern, "probes", regexp.MustCompile(""), "")
	flags.Func("on", "", func(text string) error { return releases.UnmarshalText([]byte(text)) })
	if err := flags.Parse(args[1:]); err != nil {
		return fmt.Errorf("%w: %w", errUsage, err)
	}
	if !map[string]bool{"record": flags.NArg() > 0, "score": flags.NArg() == 0, "mutate": flags.NArg() == 1}[args[0]] {
		return errUsage
	}

	sets, err := probes.Load(*dir)
	if err != nil {
		return err
	}
	chosen := choose(sets, &pattern)
	if len(chosen) == 0 {
		return fmt.Errorf("no probe matches %s", &pattern)
	}
	switch args[0] {
	case "score":
		return score(ctx, chosen, releases, *show, out)
	case "mutate":
		return mutate(ctx, flags.Arg(0), chosen, *seed, *count, *show, out)
	}
	for _, assets := range flags.Args() {
		if err := record(ctx, assets, chosen, *again, out); err != nil {
			return err
		}
		for _, set := range sets {
			if err := set.Save(); err != nil {
				return err
			}
		}
	}
	return nil
}

func choose(sets []*probes.Set, pattern *regexp.Regexp) []*probes.Probe {
	var chosen []*probes.Probe
	for _, set := range sets {
		for _, probe := range set.Probes {
			if pattern.MatchString(probe.Name) {
				chosen = append(chosen, probe)
			}
		}
	}
	return chosen
}
