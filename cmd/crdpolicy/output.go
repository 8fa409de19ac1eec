package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/fatih/color"
	"github.com/urfave/cli/v2"

	"github.com/crdpolicy/crdpolicy/evaluator"
	"github.com/crdpolicy/crdpolicy/evaluator/report"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
	"github.com/crdpolicy/crdpolicy/internal/inert"
)

func failLevels() []string { return []string{"error", "warning", "never"} }

// reportFlags say how to print a report, and what in it fails the run.
func reportFlags() []cli.Flag {
	return []cli.Flag{
		outputFlag(report.Names()...),
		choiceFlag(cli.StringFlag{Name: "fail-on", Usage: "exit with 1 on findings of this `LEVEL` or worse"}, failLevels()),
		failOnUncheckedFlag(),
		&cli.BoolFlag{Name: "verbose", Usage: "list everything that text and markdown would sum up"},
	}
}

func failOnUncheckedFlag() cli.Flag {
	return &cli.BoolFlag{Name: "fail-on-unchecked", Usage: "exit with 1 if an object could not be judged"}
}

// outputFlag is -o, with the first of the formats as its default.
func outputFlag(formats ...string) cli.Flag {
	return choiceFlag(cli.StringFlag{Name: "output", Aliases: []string{"o"}, Usage: "print in `FORMAT`"}, formats)
}

// choice is a flag that takes one of a few words.
type choice struct {
	*cli.StringFlag
	words []string
}

func choiceFlag(flag cli.StringFlag, words []string) cli.Flag {
	list := strings.Join(words, ", ")
	flag.Value, flag.Usage = words[0], flag.Usage+": "+list
	flag.Action = func(_ *cli.Context, word string) error {
		if !slices.Contains(words, word) {
			return fmt.Errorf("--%s takes one of %s, not %q", flag.Name, list, word)
		}
		return nil
	}
	return choice{&flag, words}
}

// reporting makes the action of a command that has reportFlags out of the function that does its work.
func reporting(work func(*cli.Context, evaluator.Options) (*result.Report, error)) cli.ActionFunc {
	return func(c *cli.Context) error {
		o, err := options(c)
		if err != nil {
			return err
		}
		stop := startProgress(c.App.ErrWriter, &o)
		found, err := work(c, o)
		stop()
		if err != nil {
			return err
		}
		return printReport(c, found)
	}
}

// printReport prints a report as reportFlags ask, and returns errFindings if it fails the run.
func printReport(c *cli.Context, found *result.Report) error {
	const widestProse = 120
	level := c.String("fail-on")
	format, err := report.New(c.String("output"), report.Options{
		Color: useColor(c), Width: min(terminalWidth(c.App.Writer), widestProse), Verbose: c.Bool("verbose"),
		FailOnWarning: level == "warning", FailOnUnchecked: c.Bool("fail-on-unchecked"),
		Version: c.App.Version,
	})
	if err != nil {
		return err
	}
	if err := format.Write(c.App.Writer, found); err != nil {
		return err
	}
	printNotices(c, found.Notices)

	switch summary := found.Summary; {
	case summary.Errors > 0 && level != "never",
		summary.Warnings > 0 && level == "warning",
		summary.Unchecked > 0 && c.Bool("fail-on-unchecked"):
		return errFindings
	}
	return nil
}

func printNotices(c *cli.Context, notices []string) {
	for _, notice := range notices {
		_, _ = fmt.Fprintln(c.App.ErrWriter, "note:", inert.Line(notice))
	}
}

// useColor reports whether results go to a terminal, and neither NO_COLOR nor TERM speaks against colour.
func useColor(c *cli.Context) bool {
	return terminalWidth(c.App.Writer) > 0 && !color.NoColor
}

func writeJSON(c *cli.Context, value any) error {
	encoded, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	_, err = c.App.Writer.Write(append(inert.JSON(encoded), '\n'))
	return err
}
