package main

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/crdpolicy/crdpolicy/evaluator"
)

//go:generate go run . bundle gatekeeper --no-config -b latest --out ../../deploy/gatekeeper

func gatekeeperCommand() *cli.Command {
	return &cli.Command{
		Name:  "gatekeeper",
		Usage: "print the rules of a target as Gatekeeper's ConstraintTemplates and Constraints",
		Description: `crdpolicy bundle gatekeeper -b k8s-1.34 --enforcement-action dryrun --out gatekeeper
kubectl apply -f gatekeeper/templates
kubectl apply -f gatekeeper/constraints`,
		Flags: slices.Concat(targetFlags(), flagsNamed(inputFlags(), "policy"), []cli.Flag{
			choiceFlag(cli.StringFlag{Name: "enforcement-action", Usage: "answer an error with `ACTION`"}, []string{"deny", "warn", "dryrun"}),
			&cli.StringSliceFlag{Name: "exclude-namespace", Usage: "leave `NAMESPACE` alone; * may stand at either end"},
			&cli.BoolFlag{Name: "allow-ignore", Usage: "let an object's crdpolicy.io/ignore annotation silence rules"},
			&cli.StringFlag{Name: "out", TakesFile: true, Usage: "write `DIR`/templates and DIR/constraints instead of printing"},
		}),
		Before: noArguments,
		Action: exportGatekeeper,
	}
}

func exportGatekeeper(c *cli.Context) error {
	o, err := options(c)
	if err != nil {
		return err
	}
	files, err := evaluator.Gatekeeper(c.Context, o, evaluator.Enforcement{
		Action:             c.String("enforcement-action"),
		ExcludedNamespaces: commaSeparated(c.StringSlice("exclude-namespace")),
		AllowIgnore:        c.Bool("allow-ignore"),
	})
	if err != nil {
		return err
	}
	if folder := c.String("out"); folder != "" {
		return writeGatekeeperFiles(folder, files)
	}
	for _, file := range files {
		if _, err := c.App.Writer.Write(file.Text); err != nil {
			return err
		}
	}
	return nil
}

func writeGatekeeperFiles(folder string, files []evaluator.GatekeeperFile) error {
	written := map[string]bool{}
	for _, file := range files {
		if err := replaceFile(filepath.Join(folder, filepath.FromSlash(file.Path)), file.Text); err != nil {
			return err
		}
		written[file.Path] = true
	}

	// Other rules may have made more templates of a target. Left in the folder, they would be applied too.
	present, err := fs.Glob(os.DirFS(folder), "*/*.yaml")
	for _, name := range present {
		if sub := path.Dir(name); written[name] || sub != "templates" && sub != "constraints" {
			continue
		}
		name = filepath.Join(folder, filepath.FromSlash(name))
		text, failure := os.ReadFile(name)
		if slices.ContainsFunc(files, func(file evaluator.GatekeeperFile) bool { return file.SameTarget(text) }) {
			failure = os.Remove(name)
		}
		err = errors.Join(err, failure)
	}
	return err
}
