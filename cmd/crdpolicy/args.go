package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/crdpolicy/crdpolicy/internal/nearmiss"
)

// descend follows the names of commands at the start of the arguments. It gives the last command and how many there were.
func descend(app *cli.App, args []string) (command *cli.Command, depth int) {
	command = &cli.Command{Subcommands: app.Commands, Flags: []cli.Flag{cli.VersionFlag}}
	for depth < len(args) && command.Command(args[depth]) != nil {
		command, depth = command.Command(args[depth]), depth+1
	}
	return command, depth
}

// arrange puts a command's flags, each under its first name, before its other arguments.
// urfave/cli stops looking for flags at the first path, and refuses two names of one flag.
func arrange(app *cli.App, args []string) ([]string, error) {
	if len(args) > 0 && (args[0] == "help" || args[0] == "version") {
		args = append(slices.Clone(args[1:]), "--"+args[0])
	}
	command, depth := descend(app, args)
	if command.SkipFlagParsing {
		return args, nil
	}
	path, rest := slices.Clone(args[:depth]), args[depth:]
	usage := strings.Join(append([]string{app.Name}, path...), " ")

	var flags, operands []string
	for len(rest) > 0 {
		arg := rest[0]
		rest = rest[1:]
		switch {
		case arg == "--":
			operands, rest = append(operands, rest...), nil
		case arg == "-" || !strings.HasPrefix(arg, "-"):
			if len(command.Subcommands) > 0 {
				return nil, unknown("command", arg, commandNames(command), usage)
			}
			operands = append(operands, arg)
		case arg == "-h" || arg == "-help" || arg == "--help":
			return append(path, "--help"), nil
		default:
			flag, taken, err := readFlag(command, usage, arg, rest)
			if err != nil {
				return nil, err
			}
			flags, rest = append(flags, flag), rest[taken:]
		}
	}
	if len(command.Subcommands) > 0 && command.Action == nil && len(flags) == 0 {
		return nil, fmt.Errorf("name a command: %s; see %s --help", strings.Join(commandNames(command), ", "), usage)
	}
	return slices.Concat(path, flags, []string{"--"}, operands), nil
}

// readFlag gives a flag as one argument, and says how many of the following ones it took for its value.
func readFlag(command *cli.Command, usage, arg string, following []string) (canonical string, taken int, err error) {
	typed, value, hasValue := strings.Cut(arg, "=")
	flag := findFlag(command, typed)
	if short := findFlag(command, arg[:2]); flag == nil && takesValue(short) { // as in -ojson
		flag, value, hasValue = short, arg[2:], true
	}
	switch {
	case flag == nil && len(command.Subcommands) > 0 && nearmiss.Hint(typed, flagNames(command)) == "":
		return "", 0, fmt.Errorf("unknown flag %q; a command's flags go after its name: %s COMMAND %s", typed, usage, arg)
	case flag == nil:
		return "", 0, unknown("flag", typed, flagNames(command), usage)
	case hasValue:
		return dashed(flag.Names()[0]) + "=" + value, 0, nil
	case !takesValue(flag):
		return dashed(flag.Names()[0]), 0, nil
	case len(following) == 0 || findFlag(command, following[0]) != nil:
		return "", 0, fmt.Errorf("%s needs a value", typed)
	}
	return dashed(flag.Names()[0]) + "=" + following[0], 1, nil
}

func unknown(what, typed string, known []string, usage string) error {
	return fmt.Errorf("unknown %s %q%s", what, typed, cmp.Or(nearmiss.Hint(typed, known), "; see "+usage+" --help"))
}

// findFlag gives the flag that an argument names, or nil.
func findFlag(command *cli.Command, arg string) cli.Flag {
	name, isFlag := strings.CutPrefix(arg, "-")
	for _, flag := range command.Flags {
		if isFlag && slices.Contains(flag.Names(), strings.TrimPrefix(name, "-")) {
			return flag
		}
	}
	return nil
}

func takesValue(flag cli.Flag) bool {
	documented, ok := flag.(cli.DocGenerationFlag)
	return ok && documented.TakesValue()
}

func dashed(name string) string {
	if len(name) == 1 {
		return "-" + name
	}
	return "--" + name
}

func flagNames(command *cli.Command) []string {
	var names []string
	for _, flag := range command.VisibleFlags() {
		names = append(names, dashed(flag.Names()[0]))
	}
	return names
}

func commandNames(command *cli.Command) []string {
	var names []string
	for _, sub := range command.VisibleCommands() {
		names = append(names, sub.Name)
	}
	return names
}
