package workspace

import (
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"sync"
)

// question is one thing that a build asks of a workspace.
type question struct {
	Call, Path string
}

// Observations are all that a build has learnt of its files. It would give the same in any workspace that Repeats them.
type Observations map[question][sha256.Size]byte

// Digest is the same for equal observations.
func (o Observations) Digest() string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, map[question][sha256.Size]byte(o)))) // fmt sorts the keys.
}

// Observed gives the same files, and a function that tells what has been asked of them.
func (w *Workspace) Observed() (*Workspace, func() Observations) {
	o := &observer{layer: w.layer, asked: Observations{}}
	return &Workspace{layer: o, revision: w.revision}, func() Observations {
		for q := range maps.Clone(o.asked) {
			o.asked[q] = w.answer(q)
		}
		return o.asked
	}
}

// Repeats reports whether this workspace gives the same answers.
func (w *Workspace) Repeats(observed Observations) bool {
	for q, answer := range observed {
		own, isKnown := w.answers.Load(q)
		if !isKnown {
			own = w.answer(q)
			w.answers.Store(q, own)
		}
		if own != answer {
			return false
		}
	}
	return true
}

func (w *Workspace) answer(q question) [sha256.Size]byte {
	digest := sha256.New()
	say := func(words any, err error) { _, _ = fmt.Fprintln(digest, words, err == nil) }
	typeOf := func(info fs.FileInfo, err error) (fs.FileMode, error) {
		if err != nil {
			return 0, err
		}
		return info.Mode().Type(), nil
	}
	switch q.Call {
	case "Open":
		file, err := w.Open(q.Path)
		if say("", err); err == nil {
			say(io.Copy(digest, file))
			_ = file.Close() // It was only read.
		}
	case "Stat":
		say(typeOf(w.Stat(q.Path)))
	case "Lstat":
		say(typeOf(w.Lstat(q.Path)))
	case "ReadLink":
		say(w.ReadLink(q.Path))
	case "RealPath":
		say(w.RealPath(q.Path), nil)
	case "ReadDir":
		entries, err := w.ReadDir(q.Path)
		for _, entry := range entries {
			say(entry.Name()+entry.Type().String(), err)
		}
	}
	return [sha256.Size]byte(digest.Sum(nil))
}

type observer struct {
	layer layer
	mutex sync.Mutex
	asked Observations
}

func (o *observer) ask(call, path string) layer {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.asked[question{call, path}] = [sha256.Size]byte{}
	return o.layer
}

func (o *observer) Open(path string) (fs.File, error)      { return o.ask("Open", path).Open(path) }
func (o *observer) Stat(path string) (fs.FileInfo, error)  { return o.ask("Stat", path).Stat(path) }
func (o *observer) Lstat(path string) (fs.FileInfo, error) { return o.ask("Lstat", path).Lstat(path) }
func (o *observer) ReadDir(path string) ([]fs.DirEntry, error) {
	return o.ask("ReadDir", path).ReadDir(path)
}

func (o *observer) ReadLink(path string) (string, error) {
	return o.ask("ReadLink", path).ReadLink(path)
}
func (o *observer) RealPath(path string) string { return o.ask("RealPath", path).RealPath(path) }
