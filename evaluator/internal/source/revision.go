package source

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
)

// IsRevision reports whether an argument is git's "REVISION:PATH" rather than a path on disk.
func IsRevision(argument string) bool {
	_, err := os.Lstat(argument)
	return err != nil && strings.Index(argument, ":") > 0 && filepath.VolumeName(argument) == ""
}

// Revision opens a file or folder as a revision of the working directory's repository has it, given as
// "main:config/crd". As in git, the path starts at the top of the repository unless it begins with "./" or "../".
// Of the options, Paths, Ignore and Changed do not apply. The caller must close the Source.
func Revision(ctx context.Context, argument string, options Options) (*Source, error) {
	revision, within, _ := strings.Cut(argument, ":")
	if within = filepath.ToSlash(within); within == "." || within == ".." || strings.HasPrefix(within, "./") || strings.HasPrefix(within, "../") {
		prefix, err := git(ctx, "rev-parse", "--show-prefix")
		if err != nil {
			return nil, fmt.Errorf("%s: %w", argument, err)
		}
		within = strings.TrimSuffix(string(prefix), "\n") + within
	}
	within = path.Clean(within)
	entries, err := entriesFor(ctx, revision, within)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", argument, err)
	}

	top, err := os.MkdirTemp("", "crdpolicy-revision-")
	if err != nil {
		return nil, err
	}
	options.Paths, options.Ignore, options.Changed = []string{filepath.Join(top, within)}, nil, false
	var s *Source
	if err = checkOut(ctx, entries, top); err == nil {
		s, err = Open(ctx, options)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", argument, err), os.RemoveAll(top))
	}
	s.checkout = &checkout{top: top, revision: revision}
	return s, nil
}

// entry is a file of a revision.
type entry struct {
	path, id string
	isLink   bool
}

// entriesFor lists the files under a path, or all files if a build or a link under it may reach beyond.
func entriesFor(ctx context.Context, revision, within string) ([]entry, error) {
	listing, err := git(ctx, "ls-tree", "-r", "-z", "--full-tree", "--end-of-options", revision)
	if err != nil {
		return nil, err
	}
	var all []entry
	for record := range strings.SplitSeq(string(listing), "\x00") {
		about, name, _ := strings.Cut(record, "\t")
		// Ignore files are left out: what was committed counts.
		if fields := strings.Fields(about); len(fields) == 3 && fields[1] == "blob" && path.Base(name) != ".gitignore" {
			all = append(all, entry{path: name, id: fields[2], isLink: fields[0] == "120000"})
		}
	}
	under, _ := partition(all, func(e entry) bool { return within == "." || strings.HasPrefix(e.path+"/", within+"/") })
	switch {
	case len(under) == 0:
		return nil, fmt.Errorf("the revision has no %s: %w", within, os.ErrNotExist)
	case slices.ContainsFunc(under, func(e entry) bool {
		return e.isLink || path.Base(e.path) == chartFile || render.IsKustomizationFile(path.Base(e.path))
	}):
		return all, nil
	}
	return under, nil
}

func git(ctx context.Context, arguments ...string) ([]byte, error) {
	output, err := exec.CommandContext(ctx, "git", arguments...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return nil, errors.New("git: " + render.OneLine(strings.TrimPrefix(string(exit.Stderr), "fatal: ")))
	}
	return output, err
}

// checkOut writes the blobs as they are stored, so that no filter or hook of the repository runs.
func checkOut(ctx context.Context, entries []entry, top string) error {
	root, err := os.OpenRoot(top)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	// It marks the top of the repository for the walk.
	if err := root.Mkdir(".git", 0o700); err != nil {
		return err
	}

	var ids bytes.Buffer
	for _, e := range entries {
		ids.WriteString(e.id + "\n")
	}
	ctx, stop := context.WithCancel(ctx)
	command := exec.CommandContext(ctx, "git", "cat-file", "--batch")
	command.Stdin = &ids
	output, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	defer func() {
		stop()
		_ = command.Wait()
	}()
	for blobs := bufio.NewReader(output); err == nil && len(entries) > 0; entries = entries[1:] {
		err = writeBlob(root, entries[0], blobs)
	}
	return err
}

func writeBlob(root *os.Root, e entry, blobs *bufio.Reader) error {
	var id string
	var size int64
	if _, err := fmt.Fscanf(blobs, "%s blob %d\n", &id, &size); err != nil {
		return fmt.Errorf("git cannot give the content of %s: %w", e.path, err)
	}
	name, content := filepath.FromSlash(e.path), io.LimitReader(blobs, size)
	if err := root.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	if e.isLink {
		// A link that leads out of the revision, or that the system does not allow, is as good as a broken one.
		target, _ := io.ReadAll(content)
		if !path.IsAbs(string(target)) && filepath.IsLocal(filepath.Join(filepath.Dir(name), string(target))) {
			_ = root.Symlink(filepath.FromSlash(string(target)), name)
		}
	} else {
		written, err := root.Create(name)
		if err != nil {
			return err
		}
		_, err = io.Copy(written, content)
		if err := errors.Join(err, written.Close()); err != nil {
			return err
		}
	}
	_, err := blobs.Discard(len("\n"))
	return err
}

// checkout is the temporary folder that holds a revision.
type checkout struct {
	top, revision string
}

// rename makes a unit speak of "main:config/crd/a.yaml".
func (c *checkout) rename(unit Unit) Unit {
	name := strings.NewReplacer(c.top+string(filepath.Separator), c.revision+":", c.top, c.revision+":").Replace
	load := unit.Load
	unit.Path, unit.Row = name(unit.Path), name(unit.Row)
	unit.Load = func(ctx context.Context, env Environment) (Batch, error) {
		batch, err := load(ctx, env)
		for _, d := range batch.Documents {
			d.File, d.Build, d.Origin = name(d.File), name(d.Build), name(d.Origin)
		}
		for i := range batch.Unchecked {
			batch.Unchecked[i].File = name(batch.Unchecked[i].File)
		}
		for i := range batch.Files {
			batch.Files[i] = name(batch.Files[i])
		}
		return batch, err
	}
	return unit
}
