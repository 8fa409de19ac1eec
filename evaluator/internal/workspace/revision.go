package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// revision is the disk with a commit in the place of the repository's work tree. Paths are thus the same on both sides
// of a change, and so are the settings that apply to them.
type revision struct {
	disk
	// label is the revision as the user named it, and tree the id of its files.
	label, tree string
	// top is the real path of the work tree.
	top   string
	nodes map[string]*node
	blobs *blobs
}

// node is a file, link or folder of a commit.
type node struct {
	fileInfo
	id       string
	children []fs.DirEntry
}

// At gives the workspace and the path that an argument stands for. That is the disk and the argument itself, unless it is
// git's "REVISION:PATH" in the repository of the working folder. The caller must close the workspace.
func At(ctx context.Context, argument string) (w *Workspace, path string, err error) {
	label, within, hasColon := strings.Cut(argument, ":")
	if w = Disk(); !hasColon || label == "" || filepath.VolumeName(argument) != "" || w.Exists(argument) {
		return w, argument, nil
	}
	working := w.RealPath(".")
	r := &revision{label: label, top: w.Repository(working)}
	if r.top == "" {
		return nil, "", fmt.Errorf("%s: no such file, and the working folder is in no git repository", argument)
	}
	if err := r.identify(ctx); err != nil {
		return nil, "", fmt.Errorf("%s: %w", argument, err)
	}
	// As in git, the path starts at the top of the repository unless it begins with "./" or "../".
	path = filepath.Clean(within)
	if first, _, _ := strings.Cut(filepath.ToSlash(within), "/"); first != "." && first != ".." {
		if path, err = filepath.Rel(working, filepath.Join(r.top, within)); err != nil {
			return nil, "", err
		}
	}
	if err := r.open(ctx); err != nil {
		return nil, "", fmt.Errorf("%s: %w", argument, err)
	}
	return &Workspace{layer: r, revision: r}, path, nil
}

func (r *revision) identify(ctx context.Context) error {
	tree, err := git(ctx, r.top, "rev-parse", "--verify", "--end-of-options", r.label+"^{tree}")
	if err != nil {
		if shallow, _ := git(ctx, r.top, "rev-parse", "--is-shallow-repository"); strings.TrimSpace(shallow) == "true" {
			return fmt.Errorf("this shallow clone lacks the revision; run git fetch --depth=1 origin %s and name it as FETCH_HEAD, "+
				"or clone with all history (fetch-depth: 0 in GitHub, GIT_DEPTH: 0 in GitLab)", strings.TrimPrefix(r.label, "origin/"))
		}
		return fmt.Errorf("the repository has no revision %s (%w)", r.label, err)
	}
	r.tree = strings.TrimSpace(tree)
	return nil
}

func (r *revision) open(ctx context.Context) error {
	listing, err := git(ctx, r.top, "ls-tree", "-r", "-t", "-l", "-z", "--full-tree", r.tree)
	if err != nil {
		return err
	}
	r.nodes = map[string]*node{r.top: {fileInfo: fileInfo{name: filepath.Base(r.top), mode: fs.ModeDir | 0o755}}}
	for record := range strings.SplitSeq(listing, "\x00") {
		about, name, _ := strings.Cut(record, "\t")
		fields, path := strings.Fields(about), filepath.Join(r.top, name)
		parent := r.nodes[filepath.Dir(path)]
		if len(fields) != 4 || parent == nil || !filepath.IsLocal(name) {
			continue
		}
		n := &node{fileInfo: fileInfo{name: filepath.Base(path), mode: modeOf(fields[0])}, id: fields[2]}
		n.size, _ = strconv.ParseInt(fields[3], 10, 64) // A folder has none.
		r.nodes[path], parent.children = n, append(parent.children, fs.FileInfoToDirEntry(n.fileInfo))
	}
	for _, n := range r.nodes {
		slices.SortFunc(n.children, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	}
	r.blobs, err = openBlobs(ctx, r.top)
	return err
}

// modeOf takes a submodule for an empty folder, as a clone has it.
func modeOf(gitMode string) fs.FileMode {
	switch gitMode {
	case "040000", "160000":
		return fs.ModeDir | 0o755
	case "120000":
		return fs.ModeSymlink | 0o777
	}
	return 0o644
}

func (r *revision) name(path string) string {
	inside, err := filepath.Rel(r.top, r.resolve(path, false))
	if path == "" || err != nil || !filepath.IsLocal(inside) {
		return path
	}
	return r.label + ":" + filepath.ToSlash(inside)
}

func (r *revision) RealPath(path string) string {
	return r.resolve(path, true)
}

// maxLinks ends a loop of links, as the system does.
const maxLinks = 40

// resolve follows the links of a path, those of the commit inside the work tree and those of the disk outside it.
func (r *revision) resolve(path string, followsLast bool) string {
	var resolved string
	var pending []string
	enter := func(path string) {
		if volume := filepath.VolumeName(path); filepath.IsAbs(path) {
			resolved, path = volume+separator, path[len(volume):]
		}
		pending = append(strings.Split(filepath.ToSlash(path), "/"), pending...)
	}
	enter(absolute(path))
	for links := 0; len(pending) > 0; {
		next := filepath.Join(resolved, pending[0])
		pending = pending[1:]
		if target, isLink := r.linkAt(next); isLink && links < maxLinks && (followsLast || len(pending) > 0) {
			links++
			enter(target)
		} else {
			resolved = next
		}
	}
	return resolved
}

func (r *revision) linkAt(path string) (target string, isLink bool) {
	if Within(path, r.top) {
		return "", false
	}
	if !Within(r.top, path) {
		target, err := r.disk.ReadLink(path)
		return target, err == nil
	}
	if n := r.nodes[path]; n != nil && n.mode&fs.ModeSymlink != 0 {
		content, err := r.blobs.read(n.id)
		return string(content), err == nil
	}
	return "", false
}

// find gives the node at a path. It is nil, with the resolved path, for one outside the work tree.
func (r *revision) find(operation, path string, followsLast bool) (n *node, outside string, err error) {
	resolved := r.resolve(path, followsLast)
	if !Within(r.top, resolved) {
		return nil, resolved, nil
	}
	if n = r.nodes[resolved]; n == nil || followsLast && n.mode&fs.ModeSymlink != 0 {
		return nil, "", &fs.PathError{Op: operation, Path: path, Err: fs.ErrNotExist}
	}
	return n, "", nil
}

func (r *revision) Open(path string) (fs.File, error) {
	n, outside, err := r.find("open", path, true)
	switch {
	case err != nil:
		return nil, err
	case n == nil:
		return r.disk.Open(outside)
	case n.IsDir():
		return nil, &fs.PathError{Op: "open", Path: path, Err: errors.New("is a directory")}
	}
	content, err := r.blobs.read(n.id)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: r.name(path), Err: err}
	}
	return newMemoryFile(path, content), nil
}

func (r *revision) Stat(path string) (fs.FileInfo, error)  { return r.stat(path, true) }
func (r *revision) Lstat(path string) (fs.FileInfo, error) { return r.stat(path, false) }

func (r *revision) stat(path string, followsLast bool) (fs.FileInfo, error) {
	n, outside, err := r.find("stat", path, followsLast)
	switch {
	case err != nil:
		return nil, err
	case n == nil:
		return r.disk.Lstat(outside)
	}
	return n.fileInfo, nil
}

func (r *revision) ReadDir(path string) ([]fs.DirEntry, error) {
	n, outside, err := r.find("readdir", path, true)
	switch {
	case err != nil:
		return nil, err
	case n == nil:
		return r.disk.ReadDir(outside)
	case !n.IsDir():
		return nil, &fs.PathError{Op: "readdir", Path: path, Err: errors.New("not a directory")}
	}
	return slices.Clone(n.children), nil
}

func (r *revision) ReadLink(path string) (string, error) {
	if target, isLink := r.linkAt(r.resolve(path, false)); isLink {
		return target, nil
	}
	return "", &fs.PathError{Op: "readlink", Path: path, Err: fs.ErrInvalid}
}

// IsRevision reports whether the files are those of a commit, all of which git tracks.
func (w *Workspace) IsRevision() bool {
	return w.revision != nil
}
