package helm

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/chart/common"
	"helm.sh/helm/v4/pkg/chart/common/util"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	releasev1 "helm.sh/helm/v4/pkg/release/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/secret"
)

// release is one installation of the chart, while it is rendered.
type release struct {
	job
	renderedRelease
	*loaded
	books *shelf
	set   Values
	// given are the user's values, and top is what templates see as ".".
	given map[string]any
	top   common.Values
	// incomplete says that a dependency is left out, so templates may fail for want of it.
	incomplete bool
	words      *secret.Public
}

func (one *release) install(ctx context.Context) {
	one.Set = one.set.Name
	if !one.prepare(ctx) {
		return
	}
	if !one.SkipCRDs {
		for _, crd := range one.CRDObjects() {
			text := string(crd.File.Data)
			one.Files = append(one.Files, renderedFile{Path: one.paths[crd.File], Text: text, InCRDs: true, Pieces: []piece{{End: len(text)}}})
		}
	}
	values, _ := one.top["Values"].(common.Values)
	if !one.SkipSchema && !one.checkSchemas(one.Chart, values) {
		return
	}
	one.renderTemplates(ctx)
	if len(one.Files)+len(one.Failures)+len(one.Gaps) == 0 && !one.Exact {
		one.skip(filepath.Join(one.Path, chartutil.ChartfileName), 0, "the chart has no templates")
	}
	if len(one.Failures) == 0 && !one.Templated {
		one.checkRecordSize()
	}
}

func (one *release) valuesFile() string {
	return cmp.Or(one.Overrides.file(), one.set.file(), filepath.Join(one.Path, chartutil.ValuesfileName))
}

// prepare loads the chart, and settles its dependencies and values.
func (one *release) prepare(ctx context.Context) bool {
	var err error
	if one.loaded, err = one.books.load(ctx, one.Path); err != nil {
		one.Failures = append(one.Failures, one.books.loadFailure(one.Path, err))
		return false
	}
	if err = one.replaceDefaults(); err == nil {
		one.given, err = merge(one.set, one.Overrides)
	}
	if err != nil {
		one.fail(one.valuesFile(), lineOfYAMLError(err), "Helm cannot use the values: "+render.OneLine(err.Error()))
		return false
	}
	if err = chartutil.ProcessDependencies(one.Chart, one.given); err == nil {
		options := common.ReleaseOptions{
			Name: cmp.Or(one.job.Name, MadeUpName), Namespace: cmp.Or(one.Namespace, "default"), Revision: 1, IsInstall: true,
		}
		if one.Upgrade {
			options.Revision, options.IsInstall, options.IsUpgrade = 2, false, true
		}
		// Helm's own check of the schema would follow its references to other hosts.
		const skipSchema = true
		one.top, err = util.ToRenderValuesWithSchemaValidation(one.Chart, one.given, options, one.Cluster.capabilities(), skipSchema)
	}
	if err != nil {
		one.fail(one.valuesFile(), 0, "Helm cannot use the values: "+one.public(err.Error()))
		return false
	}
	one.noteMissingDependencies(one.Chart)
	return true
}

func (one *release) replaceDefaults() (err error) {
	var defaults Values
	for _, name := range one.ValuesFiles {
		// Flux takes a path from the top of a git source, too.
		file := rawFile(one.Chart, path.Clean(name))
		if file != nil {
			defaults.Layers = append(defaults.Layers, Layer{File: one.paths[file], Text: file.Data})
		} else if content, err := render.ReadFile(one.books.Files, name); filepath.IsAbs(name) && err == nil {
			defaults.Layers = append(defaults.Layers, Layer{File: name, Text: content})
		} else if !one.IgnoreMissingFiles {
			return fmt.Errorf("the chart has no file %s", filepath.Base(name))
		}
	}
	if len(defaults.Layers) > 0 {
		one.Values, err = merge(defaults)
	}
	return err
}

func (one *release) noteMissingDependencies(c *chart.Chart) {
	for _, wanted := range c.Metadata.Dependencies {
		if hasSubchart(c, wanted.Name) {
			continue
		}
		one.incomplete = true
		file, line := one.declaration(c, ": "+wanted.Name)
		switch cause := one.lacking[wanted.Name]; {
		case errors.Is(cause, render.ErrNoSuchVersion):
			one.fail(file, line, "the dependency "+wanted.Name+" "+wanted.Version+": "+cause.Error())
		case cause != nil:
			one.skip(file, line, "the dependency "+wanted.Name+" is not in charts/, and "+cause.Error())
		default:
			one.skip(file, line, "the dependency "+wanted.Name+" is not in charts/; run helm dependency build")
		}
	}
	for _, subchart := range c.Dependencies() {
		one.noteMissingDependencies(subchart)
	}
}

// checkRecordSize packs the release as Helm's storage driver does, which is not exported.
func (one *release) checkRecordSize() {
	record := releasev1.Release{Chart: one.Chart, Config: one.given}
	var texts strings.Builder
	for _, file := range one.Files {
		if !file.InCRDs {
			texts.WriteString(file.Text)
		}
	}
	record.Manifest = texts.String()
	encoded, err := json.Marshal(record)
	if err != nil || base64.StdEncoding.EncodedLen(len(encoded)) <= corev1.MaxSecretSize {
		return
	}
	var packed bytes.Buffer
	packer, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression) // The level is valid, and a buffer takes all.
	_, _ = packer.Write(encoded)
	_ = packer.Close()
	if size := base64.StdEncoding.EncodedLen(packed.Len()); size > corev1.MaxSecretSize {
		largest := slices.MaxFunc(slices.Concat(one.Chart.Files, one.Templates), func(a, b *common.File) int { return len(a.Data) - len(b.Data) })
		one.Failures = append(one.Failures, remark{
			File: filepath.Join(one.Path, chartutil.ChartfileName), Cause: render.ReleaseTooLarge,
			Text: fmt.Sprintf("%d bytes; the chart's largest file is %s", size, largest.Name),
		})
	}
}

func (one *release) fail(file string, line int, text string) {
	one.Failures = append(one.Failures, remark{file, line, render.BuildFailed, text})
}

func (one *release) skip(file string, line int, text string) {
	one.Gaps = append(one.Gaps, remark{File: file, Line: line, Text: text})
}

// public keeps of Helm's message only the words of the chart's code, since its errors quote values.
func (one *release) public(message string) string {
	if one.words == nil {
		one.words = &secret.Public{}
		for file, path := range one.paths {
			if one.words.Text(path); strings.HasPrefix(file.Name, "templates/") {
				one.words.Template(file.Data)
			}
		}
		values, _ := one.top["Values"].(common.Values)
		one.words.Keys(values)
		one.words.Keys(one.given)
		one.words.Text(one.Chart.Name(), one.job.Name, one.Namespace, one.Cluster.Version)
	}
	return render.OneLine(one.words.Message(message))
}
