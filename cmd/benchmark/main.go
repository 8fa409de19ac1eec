// Command benchmark times crdpolicy beside its peers, and prints the ratios as a Markdown table.
// It needs kubeconform, kubectl, kubectl-validate, flux, taskset and unshare on PATH. docs/performance.md gives the method.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
)

const (
	treeObjects   = 20_000
	matrixObjects = 2_000
	largeObjects  = 200_000
	releases      = 29
)

type bench struct {
	scratch, binary string
	// tree and crds are the inputs, made here unless a flag names them.
	tree, crds, realFleet string
	runs                  int
}

func main() {
	var b bench
	flag.StringVar(&b.binary, "binary", "", "time this crdpolicy instead of building one")
	flag.StringVar(&b.tree, "tree", "", "take the built-in objects from this `folder` of 20,000")
	flag.StringVar(&b.crds, "crds", "", "take the CRDs and their resources from this `folder`")
	flag.StringVar(&b.realFleet, "fleet", "", "take the Flux clusters from this `folder`, whose apps are under apps/")
	flag.IntVar(&b.runs, "runs", 5, "runs of each command; the slowest rows take fewer")
	only := flag.String("only", "", "measure only the rows whose names match this `pattern`: tree, small, matrix, crds, fleet, diff, large, cores, growth")
	flag.Parse()
	log.SetFlags(0)
	if err := b.run(*only); err != nil {
		log.Fatal("benchmark: ", err)
	}
}

func (b *bench) run(only string) (err error) {
	wanted, err := regexp.Compile(only)
	if err != nil {
		return err
	}
	if b.scratch, err = os.MkdirTemp("", "crdpolicy-benchmark"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.scratch)) }()
	if err := b.prepare(); err != nil {
		return err
	}

	fmt.Println("| Work | crdpolicy | Compared with | Ratio | Target |\n| --- | --- | --- | --- | --- |")
	rows := []struct {
		name    string
		measure func() error
	}{
		{"tree", b.wholeTree},
		{"small", b.smallFile},
		{"matrix", b.matrix},
		{"crds", b.definitions},
		{"fleet", b.fleet},
		{"diff", b.diff},
		{"large", b.large},
		{"cores", b.cores},
		{"growth", b.growth},
	}
	for _, row := range rows {
		if wanted.MatchString(row.name) {
			if err := row.measure(); err != nil {
				return fmt.Errorf("%s: %w", row.name, err)
			}
		}
	}
	return nil
}

func (b *bench) in(name string) string { return filepath.Join(b.scratch, name) }

func (b *bench) prepare() error {
	if b.binary == "" {
		b.binary = b.in("crdpolicy")
		if out, err := exec.Command("go", "build", "-o", b.binary, "github.com/crdpolicy/crdpolicy/cmd/crdpolicy").CombinedOutput(); err != nil {
			return fmt.Errorf("%w: %s", err, out)
		}
	}
	failures := []error{writeFile(b.in("rules/rule.rego"), ownRule)}
	if b.tree == "" {
		b.tree = b.in("tree")
		failures = append(failures, writeTree(b.tree, madeUp(treeObjects)))
	}
	if b.crds == "" {
		b.crds = b.in("crds")
		failures = append(failures, writeDefinitions(b.crds))
	}
	return errors.Join(append(failures, writeSchemas(b.binary, b.in("schemas")))...)
}

func (b *bench) eval(paths ...string) command {
	return command{args: append([]string{b.binary, "eval", "-b", "k8s-1.21"}, paths...)}
}

func (b *bench) kubeconform(path string) command {
	return command{args: []string{"kubeconform", "-strict", "-summary", "-schema-location", b.in("schemas/{{.ResourceKind}}{{.KindSuffix}}.json"), path}}
}
