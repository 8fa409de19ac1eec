// Command benchmark times crdpolicy beside its peers, and prints the ratios as a Markdown table.
// It needs kubeconform, kubectl and kubectl-validate on PATH. docs/performance.md gives the method.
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
	"strconv"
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
	tree, crds string
	runs       int
}

func main() {
	var b bench
	flag.StringVar(&b.binary, "binary", "", "time this crdpolicy instead of building one")
	flag.StringVar(&b.tree, "tree", "", "take the built-in objects from this `folder` of 20,000")
	flag.StringVar(&b.crds, "crds", "", "take the CRDs and their resources from this `folder`")
	flag.IntVar(&b.runs, "runs", 5, "runs of each command; the slowest rows take fewer")
	only := flag.String("only", "", "measure only the rows whose names match this `pattern`: tree, small, matrix, crds, large, cores")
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
	}{{"tree", b.wholeTree}, {"small", b.smallFile}, {"matrix", b.matrix}, {"crds", b.definitions}, {"large", b.large}, {"cores", b.cores}}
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
	var failures []error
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

func printRow(work string, ours timing, peer string, theirs timing, target string) {
	fmt.Printf("| %s | %s | %s: %s | %.2f | %s |\n", work, ours, peer, theirs, ours.wall.Seconds()/theirs.wall.Seconds(), target)
}

func (b *bench) wholeTree() error {
	times, err := alternate(b.runs, b.eval(b.tree), b.kubeconform(b.tree))
	if err == nil {
		printRow("20,000 objects", times[0], "kubeconform", times[1], "at most 1")
	}
	return err
}

func (b *bench) smallFile() error {
	file := b.in("small.yaml")
	if err := os.WriteFile(file, []byte(render("deployment", 0)+"---\n"+render("service", 0)), 0o600); err != nil {
		return err
	}
	times, err := alternate(10*b.runs+1, b.eval(file), command{args: []string{"kubectl", "version", "--client"}})
	if err == nil {
		printRow("a Deployment and its Service", times[0], "`kubectl version --client`", times[1], "at most 2")
	}
	return err
}

// matrix runs kubeconform on one release's schemas each time: under an older one it would skip kinds, and look quicker.
func (b *bench) matrix() error {
	if err := b.resize("few", matrixObjects); err != nil {
		return err
	}
	peer := b.kubeconform(b.in("few"))
	peer.repeat = releases
	times, err := alternate(min(b.runs, 3), command{args: []string{b.binary, "matrix", b.in("few")}}, peer)
	if err == nil {
		printRow("`matrix`, 2,000 objects", times[0], "kubeconform "+strconv.Itoa(releases)+" times", times[1], "at most 0.25")
	}
	return err
}

func (b *bench) definitions() error {
	if err := copyDefinitions(b.crds, b.in("crds-alone")); err != nil {
		return err
	}
	// kubectl-validate asks the cluster of the kubeconfig unless there is none.
	peer := command{args: []string{"kubectl-validate", "--version", "1.30", b.in("crds-alone")}, env: []string{"KUBECONFIG=" + os.DevNull}}
	times, err := alternate(b.runs, command{args: []string{b.binary, "eval", "-b", "k8s-1.30", b.crds}}, peer)
	if err == nil {
		printRow("CRDs and their resources", times[0], "kubectl-validate, CRDs alone", times[1], "at most 1")
	}
	return err
}

func (b *bench) large() error {
	stream := b.eval("-")
	stream.stdin = b.in("stream.yaml")
	if err := errors.Join(b.resize("large", largeObjects), writeStream(stream.stdin, b.in("large"))); err != nil {
		return err
	}
	times, err := alternate(min(b.runs, 3), b.eval(b.tree), b.eval(b.in("large")), stream)
	for i, form := range []string{"a tree", "a stream"} {
		if err == nil {
			work := fmt.Sprintf("200,000 objects as %s, in %d MB", form, times[i+1].resident/1e6)
			printRow(work, times[i+1], "20,000 objects", times[0], "at most 11, under 400 MB")
		}
	}
	return err
}

func (b *bench) cores() error {
	one, two := b.eval("-o", "json", b.tree), b.eval("-o", "json", b.tree)
	one.args, two.args = append([]string{"taskset", "-c", "0"}, one.args...), append([]string{"taskset", "-c", "0,1"}, two.args...)
	times, err := alternate(b.runs, one, two)
	if err != nil {
		return err
	}
	if times[0].output != times[1].output {
		return errors.New("one core and two give different reports")
	}
	printRow("20,000 objects on one core", times[0], "on two, with the same output", times[1], "at least 1.7")
	return nil
}

// resize writes a tree of that many objects out of b.tree.
func (b *bench) resize(name string, objects int) error {
	documents, err := readTree(b.tree)
	if err != nil {
		return err
	}
	return writeTree(b.in(name), varied(documents, objects))
}
