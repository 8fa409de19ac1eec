package helm

import (
	"bytes"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"

	"helm.sh/helm/v4/pkg/chart/loader/archive"
	"helm.sh/helm/v4/pkg/ignore"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/workspace"
)

// maxChartSize is what Helm allows the files of a chart.
const maxChartSize = 100 << 20

// readChart gives the files that Helm's loader would, which reads only from the disk.
func readChart(files *workspace.Workspace, at string) ([]archive.BufferedFile, error) {
	if !files.IsDir(at) {
		packed, err := files.ReadFile(at, maxChartSize)
		if err != nil {
			return nil, err
		}
		unpacked, err := archive.LoadArchiveFiles(bytes.NewReader(packed))
		read := make([]archive.BufferedFile, len(unpacked))
		for i, file := range unpacked {
			read[i] = *file
		}
		return read, err
	}

	patterns, _ := files.ReadFile(filepath.Join(at, ignore.HelmIgnore), manifest.MaxObjectSize) // Most charts have none.
	rules, err := ignore.Parse(bytes.NewReader(patterns))
	if err != nil {
		return nil, err
	}
	rules.AddDefaults()
	r := &folderReader{files: files, top: at, rules: rules, room: maxChartSize}
	return r.read, r.enter("", nil)
}

type folderReader struct {
	files *workspace.Workspace
	top   string
	rules *ignore.Rules
	room  int64
	read  []archive.BufferedFile
}

func (r *folderReader) enter(dir string, parents []string) error {
	resolved := r.files.RealPath(filepath.Join(r.top, dir))
	if slices.Contains(parents, resolved) {
		return fmt.Errorf("the link %s leads to a folder above itself", dir)
	}
	entries, err := r.files.ReadDir(resolved)
	for i := 0; err == nil && i < len(entries); i++ {
		name, file := path.Join(dir, entries[i].Name()), filepath.Join(resolved, entries[i].Name())
		var info fs.FileInfo
		switch info, err = r.files.Stat(file); {
		case err != nil:
			err = fmt.Errorf("%s cannot be read, or is a link that leads nowhere", name)
		case r.rules.Ignore(name, info):
		case info.IsDir():
			err = r.enter(name, append(slices.Clip(parents), resolved))
		case info.Size() > r.room:
			err = fmt.Errorf("its files are larger than %d MiB", maxChartSize>>20)
		default:
			var content []byte
			content, err = r.files.ReadFile(file, r.room)
			r.room -= info.Size()
			r.read = append(r.read, archive.BufferedFile{Name: name, Data: bytes.TrimPrefix(content, []byte("\ufeff"))})
		}
	}
	return err
}
