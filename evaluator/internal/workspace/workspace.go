// Package workspace is the only reader of inputs: a file system over the disk, a git revision, or edits in memory.
package workspace

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

// Workspace is an fs.FS whose names are paths as a user writes them: the system's own, from the working folder or
// absolute. It is safe for concurrent use.
type Workspace struct {
	layer
	// revision is nil unless the repository is seen as of a commit.
	revision *revision
	// answers holds what Repeats has found out.
	answers sync.Map
}

// layer is one source of files.
type layer interface {
	fs.StatFS
	fs.ReadDirFS
	fs.ReadLinkFS
	// RealPath gives the absolute path without symbolic links, as far as it exists.
	RealPath(path string) string
}

// Disk gives the files as they are stored. It is for one run, and does not see a link change.
func Disk() *Workspace {
	return &Workspace{layer: &disk{}}
}

// ReadFile reads a regular file of at most limit bytes, as it is stored.
func (w *Workspace) ReadFile(path string, limit int64) ([]byte, error) {
	switch info, err := w.Stat(path); {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a file", path)
	case info.Size() > limit:
		return nil, fmt.Errorf("%s is larger than %d MiB", path, limit>>20)
	}
	opened, err := w.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = opened.Close() }()
	return io.ReadAll(opened)
}

// Exists reports whether there is a file, a folder or a link, even a dangling one.
func (w *Workspace) Exists(path string) bool {
	_, err := w.Lstat(path)
	return err == nil
}

// IsDir reports whether the path leads to a folder.
func (w *Workspace) IsDir(path string) bool {
	info, err := w.Stat(path)
	return err == nil && info.IsDir()
}

// Name gives a path as a report shows it: "main:config/crd.yaml" in a revision, and otherwise as it is.
func (w *Workspace) Name(path string) string {
	if w.revision == nil {
		return path
	}
	return w.revision.name(path)
}

// Close ends the process that reads a revision.
func (w *Workspace) Close() {
	if w.revision != nil {
		w.revision.blobs.close()
	}
}

type disk struct{ real sync.Map }

func (*disk) Open(path string) (fs.File, error)          { return os.Open(path) }
func (*disk) Stat(path string) (fs.FileInfo, error)      { return os.Stat(path) }
func (*disk) Lstat(path string) (fs.FileInfo, error)     { return os.Lstat(path) }
func (*disk) ReadDir(path string) ([]fs.DirEntry, error) { return os.ReadDir(path) }
func (*disk) ReadLink(path string) (string, error)       { return os.Readlink(path) }

// Sub gives a folder as an fs.FS of the usual kind, whose names have slashes.
func (w *Workspace) Sub(dir string) fs.FS {
	return folder{w, dir}
}

type folder struct {
	files *Workspace
	dir   string
}

func (f folder) Open(name string) (fs.File, error) { return f.files.Open(filepath.Join(f.dir, name)) }

func (f folder) Stat(name string) (fs.FileInfo, error) {
	return f.files.Stat(filepath.Join(f.dir, name))
}

func (f folder) ReadDir(name string) ([]fs.DirEntry, error) {
	return f.files.ReadDir(filepath.Join(f.dir, name))
}

// PathOf is the reverse of Name.
func (w *Workspace) PathOf(name string) string {
	if w.revision != nil {
		if inside, isOwn := strings.CutPrefix(name, w.revision.label+":"); isOwn {
			return filepath.Join(w.revision.top, inside)
		}
	}
	return name
}
