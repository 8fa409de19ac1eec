package main

import (
	_ "embed"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
)

//go:embed rule.rego.txt
var ownRule string

func printRow(work string, ours timing, peer string, theirs timing, target string) {
	fmt.Printf("| %s | %s | %s: %s | %.2f | %s |\n", work, ours, peer, theirs, ours.wall.Seconds()/theirs.wall.Seconds(), target)
}

func (b *bench) wholeTree() error {
	times, err := alternate(b.runs, b.eval(b.tree), b.kubeconform(b.tree), b.eval("--policy", b.in("rules"), b.tree))
	if err == nil {
		printRow("20,000 objects", times[0], "kubeconform", times[1], "at most 0.5")
		printRow("the same with a rule of one's own", times[2], "without", times[0], "at most 1.25")
	}
	return err
}

func (b *bench) smallFile() error {
	file := b.in("small.yaml")
	if err := os.WriteFile(file, []byte(render("deployment", 0)+"---\n"+render("service", 0)), 0o600); err != nil {
		return err
	}
	times, err := alternate(10*b.runs+1, b.eval(file), command{args: []string{"kubectl", "version", "--client"}}, b.eval("--policy", b.in("rules"), file))
	if err == nil {
		printRow("a Deployment and its Service", times[0], "`kubectl version --client`", times[1], "at most 1")
		printRow("the same with a rule of one's own", times[2], "without", times[0], "at most 1.25")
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
		printRow("`matrix`, 2,000 objects", times[0], "kubeconform "+strconv.Itoa(releases)+" times", times[1], "at most 0.1")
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

func (b *bench) diff() error {
	if err := b.pair("usual", treeObjects); err != nil {
		return err
	}
	times, err := alternate(b.runs, b.diffOf("usual"), b.eval(b.in("usual")))
	if err == nil {
		printRow("`diff` of 20,000 objects, 1% changed", times[0], "`eval` of one side", times[1], "at most 1")
	}
	return err
}

func (b *bench) diffOf(name string) command {
	return command{args: []string{b.binary, "diff", "-b", "k8s-1.21", b.in(name), b.in(name + "-changed")}}
}

// pair writes a tree of that many objects, and a second one in which every hundredth has gained a field.
func (b *bench) pair(name string, objects int) error {
	documents, err := readTree(b.tree)
	if err != nil {
		return err
	}
	changed := func(yield func(string) bool) {
		n := 0
		for document := range varied(documents, objects) {
			if n++; n%100 == 0 {
				document = strings.Replace(document, "\nmetadata:\n", "\nmetadata:\n  finalizers: [example.com/changed]\n", 1)
			}
			if !yield(document) {
				return
			}
		}
	}
	return errors.Join(b.resize(name, objects), writeTree(b.in(name+"-changed"), changed))
}

func (b *bench) large() error {
	stream := b.eval("-")
	stream.stdin = b.in("stream.yaml")
	if err := errors.Join(b.pair("usual", treeObjects), b.pair("large", largeObjects), writeStream(stream.stdin, b.in("large"))); err != nil {
		return err
	}
	times, err := alternate(min(b.runs, 3), b.eval(b.tree), b.eval(b.in("large")), stream, b.diffOf("usual"), b.diffOf("large"))
	for i, form := range []string{"a tree", "a stream"} {
		if err == nil {
			work := fmt.Sprintf("200,000 objects as %s, in %d MB", form, times[i+1].resident/1e6)
			printRow(work, times[i+1], "20,000 objects", times[0], "at most 11, under 400 MB")
		}
	}
	if err == nil {
		printRow(fmt.Sprintf("`diff` of 200,000 objects, in %d MB", times[4].resident/1e6), times[4], "20,000 objects", times[3], "at most 11, under 400 MB")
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
