package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/fatih/color"
	"github.com/urfave/cli/v2"

	"github.com/crdpolicy/crdpolicy/evaluator"
	"github.com/crdpolicy/crdpolicy/internal/inert"
)

func init() { register(fixCommand) }

func fixCommand() *cli.Command {
	return &cli.Command{
		Name:      "fix",
		Usage:     "print a diff that moves objects to served APIs and mends known faults",
		ArgsUsage: "[PATH...]",
		Description: `Behaviour stays the same, and only the lines concerned change.
No change is made that would bring an error on any target. The exit status is 1 if errors would remain.

crdpolicy fix -b k8s-1.34 ./manifests
crdpolicy fix -b k8s-1.21 -b k8s-1.22 --write .`,
		Flags: slices.Concat(targetFlags(), inputFlags(), []cli.Flag{
			&cli.BoolFlag{Name: "write", Aliases: []string{"w"}, Usage: "change the files, instead of printing the diff"},
			outputFlag("diff", "json"),
		}),
		Action: fix,
	}
}

func fix(c *cli.Context) error {
	o, err := options(c)
	if err != nil {
		return err
	}
	fixes, err := evaluator.Fix(c.Context, o)
	if err != nil {
		return err
	}
	if c.Bool("write") {
		if err := writeFixes(c.Context, fixes); err != nil {
			return err
		}
	}

	switch {
	case c.String("output") == "json":
		err = writeJSON(c, fixes)
	case !c.Bool("write"):
		err = printDiffs(c, fixes.Files)
	}
	if err != nil {
		return err
	}
	printMends(c, fixes)
	if fixes.Remaining.Summary.Errors > 0 {
		return errFindings
	}
	return nil
}

// writeFixes lets no signal come between the first file and the last.
func writeFixes(ctx context.Context, fixes *evaluator.Fixes) error {
	held := make(chan os.Signal, 1)
	signal.Notify(held, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	defer signal.Stop(held)
	if err := ctx.Err(); err != nil {
		return err
	}
	return fixes.Write()
}

// printDiffs prints nothing that a terminal or a log would act on. A pipe may lead to patch, so it gets all else as it is.
func printDiffs(c *cli.Context, files []evaluator.FixedFile) error {
	onTerminal := terminalWidth(c.App.Writer) > 0
	for _, file := range files {
		diff := inert.Patch(file.Diff)
		if onTerminal {
			diff = inert.Lines(strings.ReplaceAll(file.Diff, "\r\n", "\n"))
		}
		if useColor(c) {
			diff = colorDiff(diff)
		}
		if _, err := io.WriteString(c.App.Writer, diff); err != nil {
			return err
		}
	}
	return nil
}

func colorDiff(diff string) string {
	lines := strings.Split(diff, "\n")
	for i, line := range lines {
		switch {
		case line == "":
		case i < 2:
			lines[i] = color.New(color.Bold).Sprint(line)
		case line[0] == '-':
			lines[i] = color.New(color.FgRed).Sprint(line)
		case line[0] == '+':
			lines[i] = color.New(color.FgGreen).Sprint(line)
		case line[0] == '@':
			lines[i] = color.New(color.FgCyan).Sprint(line)
		}
	}
	return strings.Join(lines, "\n")
}

func printMends(c *cli.Context, fixes *evaluator.Fixes) {
	say := func(format string, arguments ...any) {
		_, _ = fmt.Fprintln(c.App.ErrWriter, inert.Line(fmt.Sprintf(format, arguments...)))
	}
	for _, mend := range fixes.Mended {
		say("%s:%d: %s %s: %s", mend.File, mend.Line, mend.Object.Kind, mend.Object.Name, mend.Change)
		for _, note := range mend.Notes {
			say("  note: %s", note)
		}
	}
	for _, mend := range fixes.Left {
		say("%s:%d: %s %s: left as it is: %s", mend.File, mend.Line, mend.Object.Kind, mend.Object.Name, mend.Reason)
	}
	for _, file := range fixes.Files {
		if file.Generated {
			say("note: %s is generated; change what generates it too, or the mend will be lost", file.Path)
		}
		switch {
		case c.Bool("write"):
		case file.Diff == "":
			say("note: the diff of %s is not shown, since it would show a Secret", file.Path)
		case c.String("output") != "json" && inert.Patch(file.Diff) != file.Diff:
			say("note: the diff of %s has escapes for text that would act on a log, so patch cannot apply it; -o json has it exactly", file.Path)
		}
	}
	printNotices(c, fixes.Remaining.Notices)
	say("%s", fixSummary(fixes, c.Bool("write")))
}

func fixSummary(fixes *evaluator.Fixes, written bool) string {
	counted := func(n int, noun string) string {
		if n != 1 {
			noun += "s"
		}
		return fmt.Sprintf("%d %s", n, noun)
	}
	summary := counted(len(fixes.Mended), "mend") + " in " + counted(len(fixes.Files), "file")
	switch {
	case len(fixes.Files) == 0:
		summary = "Nothing to change."
	case written:
		summary = "Made " + summary + "."
	default:
		summary = "Would make " + summary + "; --write does it."
	}
	if errors := fixes.Remaining.Summary.Errors; errors > 0 {
		summary += " That leaves " + counted(errors, "error") + ", for crdpolicy eval to list."
	}
	return summary
}
