package main

import (
	"embed"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/crdpolicy/crdpolicy/evaluator"
)

// The scripts ask the hidden command for words, and offer files where it has none.
//
//go:embed completion
var completionScripts embed.FS

func shells() []string { return []string{"bash", "zsh", "fish"} }

func init() {
	register(completionCommand)
	register(completeCommand)
}

func completionCommand() *cli.Command {
	return &cli.Command{
		Name:        "completion",
		Usage:       "print the completion script for a shell",
		ArgsUsage:   strings.Join(shells(), " | "),
		Description: "source <(crdpolicy completion bash)",
		Action: func(c *cli.Context) error {
			script, err := completionScripts.ReadFile("completion/" + c.Args().First())
			if err != nil || c.NArg() != 1 {
				return fmt.Errorf("completion takes one of %s", strings.Join(shells(), ", "))
			}
			_, err = c.App.Writer.Write(script)
			return err
		},
	}
}

func completeCommand() *cli.Command {
	return &cli.Command{
		Name: "__complete", Hidden: true, SkipFlagParsing: true,
		Action: func(c *cli.Context) error {
			words := c.Args().Slice()
			if len(words) == 0 {
				words = []string{""}
			}
			typed := words[len(words)-1]
			for _, word := range candidates(c.App, words[:len(words)-1], typed) {
				if strings.HasPrefix(word, typed) {
					_, _ = fmt.Fprintln(c.App.Writer, word)
				}
			}
			return nil
		},
	}
}

// candidates gives the words that may follow those before.
func candidates(app *cli.App, before []string, typed string) []string {
	command, depth := descend(app, before)
	if len(before) > depth {
		if flag := findFlag(command, before[len(before)-1]); takesValue(flag) {
			return flagValues(flag)
		}
	}
	switch {
	case strings.HasPrefix(typed, "-"):
		return flagNames(command)
	case command.Name == "completion":
		return shells()
	case command.Name == "rules":
		rules, _ := evaluator.Rules() // completion has nowhere to report to
		return ruleIDs(rules)
	}
	return commandNames(command)
}

func flagValues(flag cli.Flag) []string {
	if c, isChoice := flag.(choice); isChoice {
		return c.words
	}
	if name := flag.Names()[0]; name != "bundle" && name != "from" {
		return nil
	}
	names := []string{"latest"}
	for _, target := range evaluator.Targets() {
		names = append(names, target.Name)
	}
	return names
}
