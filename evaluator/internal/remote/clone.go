package remote

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// clone is an empty bare repository that one revision is fetched into. Nothing is checked out, so no hook, filter or
// submodule can run.
type clone struct {
	dir, address string
	// protocol is the only one that git may use, and settings are its -c options.
	protocol string
	settings []string
	patience time.Duration
}

func (c *clone) command(ctx context.Context, arguments ...string) *exec.Cmd {
	var options []string
	for _, setting := range append([]string{
		"http.followRedirects=false", "http.lowSpeedLimit=1", fmt.Sprintf("http.lowSpeedTime=%.0f", max(c.patience.Seconds(), 1)),
		"core.hooksPath=" + os.DevNull, "fetch.recurseSubmodules=no", "maintenance.auto=false", "gc.auto=0",
	}, c.settings...) {
		options = append(options, "-c", setting)
	}
	command := exec.CommandContext(ctx, "git", append(options, arguments...)...)
	// In a hook, git has set variables that point at the user's own repository.
	command.Env = slices.DeleteFunc(os.Environ(), func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return slices.Contains([]string{"GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR", "GIT_NAMESPACE"}, name)
	})
	command.Env = append(command.Env, "GIT_DIR="+c.dir, "GIT_ALLOW_PROTOCOL="+c.protocol, "GIT_TERMINAL_PROMPT=0", "GIT_NO_LAZY_FETCH=1", "LC_ALL=C")
	if c.protocol == "http" {
		command.Env = append(command.Env, "GIT_ASKPASS=")
	}
	command.Dir, command.WaitDelay = c.dir, time.Second
	return command
}

func (c *clone) git(ctx context.Context, arguments ...string) (string, error) {
	for attempt := 1; ; attempt++ {
		output, err := c.command(ctx, arguments...).Output()
		exit, hasFailed := errors.AsType[*exec.ExitError](err)
		if !hasFailed {
			return strings.TrimSpace(string(output)), err
		}
		isPassing := slices.ContainsFunc([]string{"error: 429", "error: 50", "HTTP 429", "HTTP 50", "RPC failed; curl", "early EOF"}, func(words string) bool {
			return bytes.Contains(exit.Stderr, []byte(words))
		})
		if !isPassing || attempt == mostAttempts {
			return "", errors.New("git: " + strings.TrimPrefix(string(exit.Stderr), "fatal: "))
		}
		select {
		case <-ctx.Done():
		case <-time.After(time.Duration(attempt) * time.Second):
		}
	}
}

func (c *clone) create(ctx context.Context) error {
	if _, err := c.git(ctx, "init", "--quiet", "--bare", "--template="); err != nil {
		return err
	}
	// An archive must have the files as they are stored, whatever the repository's own attributes ask for.
	info := filepath.Join(c.dir, "info")
	return errors.Join(os.MkdirAll(info, 0o700),
		os.WriteFile(filepath.Join(info, "attributes"), []byte("* -export-ignore -export-subst -filter -text -ident -working-tree-encoding\n"), 0o600))
}

// fetch gives an entry whose Version is the commit.
func (c *clone) fetch(ctx context.Context, l location) (e entry, err error) {
	ref := cmp.Or(l.Ref, "HEAD")
	if l.Version != "" {
		if ref, err = c.highestTag(ctx, l.Version); err != nil {
			return e, err
		}
	}
	if !refName().MatchString(ref) {
		return e, missingError(fmt.Sprintf("%q is no name of a revision", ref))
	}
	_, err = c.git(ctx, "fetch", "--quiet", "--no-tags", "--depth=1", "--", c.address, ref)
	isAbsent := err != nil && strings.Contains(err.Error(), "couldn't find remote ref")
	isRefused := err != nil && (strings.Contains(err.Error(), "not our ref") || strings.Contains(err.Error(), "unadvertised object"))
	revision := "FETCH_HEAD"
	switch {
	case commitID().MatchString(ref) && (isAbsent || isRefused):
		// A server gives a commit only by its whole id, and an old one not even so.
		if _, err = c.git(ctx, "fetch", "--quiet", "--", c.address, "+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"); err != nil {
			return e, err
		}
		revision = ref
	case isAbsent:
		return e, errNoRevision
	case err != nil:
		return e, err
	}
	if e.Version, err = c.git(ctx, "rev-parse", "--verify", revision+"^{commit}"); err != nil {
		return e, errNoRevision
	}
	fetched, _ := os.ReadFile(filepath.Join(c.dir, "FETCH_HEAD")) // Without it, the source is asked again next time.
	isTag := revision != ref && bytes.Contains(fetched, []byte("\ttag '"))
	e.Pinned = (l.Version == "" || isExact(l.Version)) && (isTag || strings.HasPrefix(e.Version, ref))
	return e, nil
}

const errNoRevision = missingError("the repository has no such branch, tag or commit")

func (c *clone) highestTag(ctx context.Context, wanted string) (string, error) {
	listing, err := c.git(ctx, "ls-remote", "--tags", "--refs", "--", c.address)
	if err != nil {
		return "", err
	}
	var tags []string
	for line := range strings.Lines(listing) {
		_, tag, _ := strings.Cut(strings.TrimSpace(line), "refs/tags/")
		tags = append(tags, tag)
	}
	tag, err := pick(tags, wanted)
	return "refs/tags/" + tag, err
}

func (c *clone) export(ctx context.Context, commit string, t *tree) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	command := c.command(ctx, "archive", "--format=tar", commit+"^{tree}")
	archive, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		return err
	}
	if err = t.unpack(archive, asItIs); err != nil {
		stop()
	}
	return cmp.Or(err, command.Wait())
}
