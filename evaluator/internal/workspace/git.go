package workspace

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
)

func gitCommand(ctx context.Context, dir string, arguments ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, "git", arguments...)
	// A partial clone would otherwise download what it lacks.
	command.Dir, command.Env = dir, append(os.Environ(), "GIT_NO_LAZY_FETCH=1")
	return command
}

func git(ctx context.Context, dir string, arguments ...string) (string, error) {
	output, err := gitCommand(ctx, dir, arguments...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return "", errors.New("git: " + strings.Join(strings.Fields(strings.TrimPrefix(string(exit.Stderr), "fatal: ")), " "))
	}
	return string(output), err
}

// blobs reads files as git stores them, so that no filter or hook of the repository runs.
type blobs struct {
	mutex   sync.Mutex
	command *exec.Cmd
	ids     io.WriteCloser
	answers *bufio.Reader
}

func openBlobs(ctx context.Context, dir string) (*blobs, error) {
	command := gitCommand(ctx, dir, "cat-file", "--batch")
	ids, err := command.StdinPipe()
	if err != nil {
		return nil, err
	}
	answers, err := command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	return &blobs{command: command, ids: ids, answers: bufio.NewReader(answers)}, command.Start()
}

func (b *blobs) read(id string) ([]byte, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if _, err := io.WriteString(b.ids, id+"\n"); err != nil {
		return nil, err
	}
	header, err := b.answers.ReadString('\n')
	if err != nil {
		return nil, err
	}
	var size int
	if _, err := fmt.Sscanf(header, id+" blob %d", &size); err != nil {
		return nil, errors.New("the clone lacks its content; fetch it without --filter")
	}
	content := make([]byte, size+len("\n"))
	_, err = io.ReadFull(b.answers, content)
	return content[:size], err
}

func (b *blobs) close() {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	_ = b.ids.Close()
	_ = b.command.Wait() // Every read has had its own error.
}

// Tracked gives the real paths of the files that git tracks in a repository although its patterns ignore them.
// It gives none where git cannot be asked.
func (w *Workspace) Tracked(ctx context.Context, repository string) []string {
	// The repository's own settings could name a program to run.
	listing, _ := git(ctx, repository, "-c", "core.fsmonitor=false", "-c", "safe.directory="+filepath.ToSlash(repository),
		"ls-files", "-z", "--cached", "--ignored", "--exclude-standard")
	var paths []string
	for name := range strings.FieldsFuncSeq(listing, func(r rune) bool { return r == 0 }) {
		paths = append(paths, filepath.Join(repository, name))
	}
	return paths
}

// Remotes gives the URLs of a repository's remotes.
func (w *Workspace) Remotes(ctx context.Context, repository string) []string {
	listing, _ := git(ctx, repository, "config", "--local", "--get-regexp", `^remote\..*\.url$`)
	var urls []string
	for line := range strings.Lines(listing) {
		_, url, _ := strings.Cut(strings.TrimSpace(line), " ")
		urls = append(urls, url)
	}
	return urls
}
