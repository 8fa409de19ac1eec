package main

import (
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/crdpolicy/crdpolicy/evaluator"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

func init() { register(scanCommand) }

func scanCommand() *cli.Command {
	return &cli.Command{
		Name:  "scan",
		Usage: "report the same of what has been applied to a live cluster",
		Description: `It only reads. The target is the release after the cluster's unless you name one.

crdpolicy scan
crdpolicy scan --context production -n shop -b k8s-1.34`,
		Flags: slices.Concat(targetFlags(), clusterFlags(), []cli.Flag{
			&cli.StringFlag{Name: "namespace", Aliases: []string{"n"}, Usage: "read only `NAMESPACE`, not the whole cluster"},
			&cli.BoolFlag{Name: "all-namespaces", Aliases: []string{"A"}, Hidden: true}, // the default, and a habit from kubectl
		}, flagsNamed(inputFlags(), "crds", "policy"), reportFlags()),
		Before: noArguments,
		Action: reporting(func(c *cli.Context, o evaluator.Options) (*result.Report, error) {
			return evaluator.Scan(c.Context, o, clusterOf(c), c.String("namespace"))
		}),
	}
}

// clusterFlags say how to reach a cluster.
func clusterFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "kubeconfig", TakesFile: true, Usage: "read `FILE`, not $KUBECONFIG or ~/.kube/config"},
		&cli.StringFlag{Name: "context", Usage: "use the kubeconfig's context `NAME`"},
		&cli.DurationFlag{Name: "request-timeout", DefaultText: "30s", Usage: "give up on a request after `DURATION`"},
	}
}

func clusterOf(c *cli.Context) evaluator.Cluster {
	return evaluator.Cluster{Kubeconfig: c.String("kubeconfig"), Context: c.String("context"), Timeout: c.Duration("request-timeout")}
}

func flagsNamed(flags []cli.Flag, names ...string) []cli.Flag {
	return slices.DeleteFunc(flags, func(flag cli.Flag) bool { return !slices.Contains(names, flag.Names()[0]) })
}

func noArguments(c *cli.Context) error {
	if c.NArg() > 0 {
		return fmt.Errorf("%s takes only flags, not %q", c.Command.Name, c.Args().First())
	}
	return nil
}
