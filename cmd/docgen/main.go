// Command docgen writes the parts of docs/ that come from the program: the rule reference and the picture of a run.
package main

//go:generate go run -ldflags=-w . ../..

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "docgen:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) != 1 {
		return errors.New("usage: docgen ROOT-OF-THE-REPOSITORY")
	}
	if err := os.Chdir(args[0]); err != nil {
		return err
	}
	pages, err := reference()
	if err != nil {
		return err
	}
	if pages["output.svg"], err = picture(context.Background()); err != nil {
		return err
	}

	// The page of a category that is gone must go too.
	folder := filepath.Join("docs", "rules")
	if err := errors.Join(os.RemoveAll(folder), os.Mkdir(folder, 0o755)); err != nil {
		return err
	}
	for name, text := range pages {
		if err := os.WriteFile(filepath.Join("docs", name), []byte(text), 0o644); err != nil {
			return err
		}
	}
	return nil
}
