package workspace

import (
	"bytes"
	"io/fs"
	"path/filepath"
	"time"
)

// WithEdits gives the workspace with other contents for some of its files, which are named by their real paths.
func (w *Workspace) WithEdits(contents map[string][]byte) *Workspace {
	if len(contents) == 0 {
		return w
	}
	return &Workspace{layer: edits{w.layer, contents}, revision: w.revision}
}

type edits struct {
	layer
	contents map[string][]byte
}

func (e edits) Open(path string) (fs.File, error) {
	if content, isEdited := e.contents[e.RealPath(path)]; isEdited {
		return newMemoryFile(path, content), nil
	}
	return e.layer.Open(path)
}

func (e edits) Stat(path string) (fs.FileInfo, error) {
	if content, isEdited := e.contents[e.RealPath(path)]; isEdited {
		return newMemoryFile(path, content).Stat()
	}
	return e.layer.Stat(path)
}

type memoryFile struct {
	*bytes.Reader
	info fileInfo
}

func newMemoryFile(path string, content []byte) memoryFile {
	return memoryFile{bytes.NewReader(content), fileInfo{name: filepath.Base(path), size: int64(len(content)), mode: 0o644}}
}

func (f memoryFile) Stat() (fs.FileInfo, error) { return f.info, nil }
func (memoryFile) Close() error                 { return nil }

// fileInfo describes a file that is not on the disk.
type fileInfo struct {
	name string
	size int64
	mode fs.FileMode
}

func (i fileInfo) Name() string      { return i.name }
func (i fileInfo) Size() int64       { return i.size }
func (i fileInfo) Mode() fs.FileMode { return i.mode }
func (i fileInfo) IsDir() bool       { return i.mode.IsDir() }
func (fileInfo) ModTime() time.Time  { return time.Time{} }
func (fileInfo) Sys() any            { return nil }
