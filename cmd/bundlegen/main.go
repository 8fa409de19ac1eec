// Command bundlegen merges upstream's descriptions of a release into bundles/history.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/moby/sys/atomicwriter"

	"github.com/crdpolicy/crdpolicy/internal/history"
)

const usage = `usage: bundlegen [-bundles DIR] COMMAND

  kubernetes RELEASE SWAGGER   merge a release's swagger.json or swagger.json.gz
  openshift RELEASE SWAGGER    the same for OpenShift's own kinds
  lifecycle DIR                merge the lifecycle markers of a copy of k8s.io/api
  gates FILE                   replace the feature gates; docs/targets.md has the file's form
`

var errUsage = errors.New("wrong arguments")

func main() {
	flag.Usage = func() { fmt.Fprint(os.Stderr, usage) }
	bundles := flag.String("bundles", "bundles", "the folder to update")
	flag.Parse()

	if err := run(*bundles, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "bundlegen:", err)
		if errors.Is(err, errUsage) {
			flag.Usage()
		}
		os.Exit(2)
	}
}

func run(bundles string, args []string) error {
	switch {
	case len(args) == 3 && (args[0] == "kubernetes" || args[0] == "openshift"):
		release, err := history.ParseRelease(args[1])
		if err != nil {
			return err
		}
		if args[0] == "openshift" {
			return mergeOpenShift(bundles, release, args[2])
		}
		return mergeKubernetes(bundles, release, args[2])
	case len(args) == 2 && args[0] == "lifecycle":
		return mergeLifecycles(bundles, args[1])
	case len(args) == 2 && args[0] == "gates":
		return replaceGates(bundles, args[1])
	}
	return errUsage
}

// update reads a history file if there is one, changes it and writes it back.
func update(bundles, name string, file history.File, change func()) error {
	folder := filepath.Join(bundles, "history")
	if err := history.Read(os.DirFS(folder), name, file); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	change()
	data, err := history.Encode(file)
	if err != nil {
		return err
	}
	return atomicwriter.WriteFile(filepath.Join(folder, name), data, 0o644)
}
