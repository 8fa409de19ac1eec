// Package rewrite gives a user's files new contents, all of them or none, and leaves the rest of each file as it is.
package rewrite

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// File is one change.
type File struct {
	// Name is for messages. Path is free of symbolic links, which stay as they are.
	Name, Path string
	Old, New   []byte
}

// All stores the new contents. It writes nothing if a file is read-only, or no longer holds the old contents.
func All(files []File) error {
	pending := make([]*staged, 0, len(files))
	defer func() {
		for _, s := range pending {
			s.discard()
		}
	}()
	for _, file := range files {
		s, err := stage(file)
		if err != nil {
			return fmt.Errorf("%w, so nothing is written", err)
		}
		pending = append(pending, s)
	}
	if err := checkLinks(pending); err != nil {
		return err
	}

	for i, s := range pending {
		if err := s.commit(); err != nil {
			failures := []error{fmt.Errorf("write %s: %w", s.Name, err)}
			for _, done := range pending[:i+1] {
				if err := overwrite(done.Path, done.Old); err != nil {
					failures = append(failures, fmt.Errorf("restore %s: %w", done.Name, err))
				}
			}
			return errors.Join(failures...)
		}
	}
	return nil
}

// staged is a change that is ready to be made.
type staged struct {
	File

	info fs.FileInfo
	// replacement is the path of a copy that can take the file's place at one stroke. It is empty where no copy
	// could be the same file to its users: one with hard links, or with an owner that we may not give.
	replacement string
}

func stage(file File) (*staged, error) {
	// The system lets root write to anything, so the mode is asked first.
	info, err := os.Stat(file.Path)
	if err != nil {
		return nil, err
	}
	opened, err := os.OpenFile(file.Path, os.O_RDWR, 0)
	if err == nil {
		defer func() { _ = opened.Close() }()
	}
	switch {
	case info.Mode()&0o222 == 0, errors.Is(err, fs.ErrPermission):
		return nil, fmt.Errorf("%s is read-only", file.Name)
	case err != nil:
		return nil, err
	}
	if now, err := io.ReadAll(opened); err != nil {
		return nil, err
	} else if !bytes.Equal(now, file.Old) {
		return nil, fmt.Errorf("%s has changed since it was read", file.Name)
	}

	s := &staged{File: file, info: info}
	if hasLinks(info) {
		return s, nil
	}
	if err := s.writeReplacement(); err != nil {
		s.discard()
		if !errors.Is(err, fs.ErrPermission) {
			return nil, fmt.Errorf("write %s: %w", file.Name, err)
		}
	}
	return s, nil
}

func (s *staged) writeReplacement() error {
	temporary, err := os.CreateTemp(filepath.Dir(s.Path), ".crdpolicy-*.tmp")
	if err != nil {
		return err
	}
	s.replacement = temporary.Name()
	_, err = temporary.Write(s.New)
	return errors.Join(err, copyOwner(temporary, s.info), temporary.Chmod(s.info.Mode()), temporary.Sync(), temporary.Close())
}

func (s *staged) discard() {
	if s.replacement != "" {
		_ = os.Remove(s.replacement)
		s.replacement = ""
	}
}

func (s *staged) commit() error {
	if s.replacement == "" {
		return overwrite(s.Path, s.New)
	}
	err := os.Rename(s.replacement, s.Path)
	if err == nil {
		s.replacement = ""
	}
	return err
}

// overwrite cuts the file only afterwards, so that a full disk leaves room to put the old contents back.
func overwrite(path string, contents []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	if _, err = file.Write(contents); err == nil {
		err = file.Truncate(int64(len(contents)))
	}
	return errors.Join(err, file.Sync(), file.Close())
}

// checkLinks refuses to give one file two contents under two of its names.
func checkLinks(pending []*staged) error {
	var linked []*staged
	for _, s := range pending {
		if !hasLinks(s.info) {
			continue
		}
		for _, other := range linked {
			if os.SameFile(s.info, other.info) && !bytes.Equal(s.New, other.New) {
				return fmt.Errorf("%s and %s are one file but need different changes, so nothing is written", other.Name, s.Name)
			}
		}
		linked = append(linked, s)
	}
	return nil
}
