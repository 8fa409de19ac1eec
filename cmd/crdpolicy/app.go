package main

import (
	"io"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

// version is set by the linker in a release.
var version string

// unstampedVersion stands in where Go recorded no commit, as in a build from a source archive.
const unstampedVersion = "v0.1.0-dev"

var commands []func() *cli.Command

// register adds a command. Each command's file calls it from init.
func register(command func() *cli.Command) {
	commands = append(commands, command)
}

func newApp(stdout, stderr io.Writer) *cli.App {
	app := &cli.App{
		Name:        "crdpolicy",
		Usage:       "tells, without a cluster, what a release of Kubernetes will do with your manifests",
		UsageText:   "crdpolicy COMMAND [flags] [arguments]\ncrdpolicy eval -b k8s-1.34 ./manifests",
		Description: "The exit status is 0 for a pass, 1 for violations, and 2 if the check could not run.",
		Version:     currentVersion(),
		Writer:      stdout,
		ErrWriter:   stderr,
		// Paths and Helm's values may hold commas, so each flag splits its own.
		DisableSliceFlagSeparator: true,
		HideHelpCommand:           true, // arrange takes it for --help
		OnUsageError:              passError,
		ExitErrHandler:            func(*cli.Context, error) {}, // run picks the exit status
	}
	for _, command := range commands {
		app.Commands = append(app.Commands, command())
	}
	order := []string{"eval", "diff", "matrix", "render", "fetch", "fix", "scan", "bundle", "rules", "completion"}
	slices.SortStableFunc(app.Commands, func(a, b *cli.Command) int {
		return slices.Index(order, a.Name) - slices.Index(order, b.Name)
	})
	prepare(app.Commands)
	return app
}

func init() {
	// The library spells a flag that may repeat twice, which doubles the width of the help.
	describe := cli.FlagStringer
	cli.FlagStringer = func(flag cli.Flag) string {
		names, usage, _ := strings.Cut(describe(flag), "\t")
		if once, _, repeats := strings.Cut(names, " [ "); repeats {
			names = once + "..."
		}
		return names + "\t" + usage
	}
}

func prepare(commands []*cli.Command) {
	for _, command := range commands {
		command.OnUsageError = passError
		command.HideHelpCommand = true // a path may be named "help"
		for _, flag := range command.Flags {
			if toggle, isToggle := flag.(*cli.BoolFlag); isToggle && !toggle.Value {
				toggle.DisableDefaultText = true
			}
		}
		prepare(command.Subcommands)
	}
}

// passError keeps the library from printing a mistake, and all the help, to standard output.
func passError(_ *cli.Context, err error, _ bool) error {
	return err
}

func currentVersion() string {
	if version != "" {
		return version
	}
	if info, known := debug.ReadBuildInfo(); known && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version
	}
	return unstampedVersion
}
