package flux

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/yaml"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render/fleet"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render/helm"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render/kustomize"
)

type releaseSpec struct {
	Chart                        struct{ Spec chartSpec }
	ReleaseName, TargetNamespace string
	ValuesFrom                   []valuesReference
	PostRenderers                []struct{ Kustomize patches }
	CommonMetadata               commonMetadata
	Install, Upgrade             struct {
		CRDs                                                    string
		SkipCRDs, DisableSchemaValidation, DisableTakeOwnership bool
		// ServerSideApply is a boolean for an install, and a word for an upgrade.
		ServerSideApply any
	}
}

type chartSpec struct {
	Chart, Version, ValuesFile string
	ValuesFiles                []string
	IgnoreMissingValuesFiles   bool
	SourceRef                  reference
}

type valuesReference struct {
	reference
	ValuesKey, TargetPath string
	Optional              bool
}

func (t *tool) release(ctx context.Context, d *fleet.Deployer) *fleet.Unit {
	var spec releaseSpec
	if !d.Spec(&spec) {
		return t.Gap(d, "its chart is not rendered, since a value in its spec has the wrong type")
	}
	owner := d.Name()
	r := fleet.Release{Delivery: manifest.Delivery{
		Tool: manifest.Helm, Method: manifest.ServerSide, Adopts: !spec.Install.DisableTakeOwnership, Orphaned: d.Delivery.Kept,
		CreateOnly: spec.Upgrade.CRDs != "CreateReplace", InstallOnly: cmp.Or(spec.Upgrade.CRDs, "Skip") == "Skip",
		Awaits: func(other string) bool { return t.awaits(owner, other) },
	}}
	if spec.Install.ServerSideApply == false || t.keepsHelm3Defaults() && spec.Install.ServerSideApply == nil {
		r.Delivery.Method = manifest.ClientSide
	}
	r.Name, r.Namespace = releaseName(spec, d.Text("metadata", "name")), cmp.Or(spec.TargetNamespace, d.Namespace())
	r.SkipCRDs, r.SkipSchema = spec.Install.SkipCRDs || spec.Install.CRDs == "Skip", spec.Install.DisableSchemaValidation
	for _, renderer := range spec.PostRenderers {
		r.PostRenderers = append(r.PostRenderers, renderer.Kustomize.amendment())
	}
	if common := spec.CommonMetadata; len(common.Labels) > 0 {
		r.PostRenderers = append(r.PostRenderers, &kustomize.Amendment{Labels: []types.Label{{Pairs: common.Labels}}})
	}

	// A reference to values is checked even if the chart is not at hand.
	missing := t.addValues(d, spec, &r)
	if failure := cmp.Or(missing, t.findChart(ctx, d, spec.Chart.Spec, &r)); failure != nil {
		if failure.RestsOn(r.Overrides.Layers...); r.Fetched == "" && r.Path != "" {
			failure.Claims = []string{r.Path}
		}
		return failure
	}
	return t.Install(ctx, d, r)
}

// keepsHelm3Defaults reports whether the cluster's helm-controller is older than server-side apply, or has it off.
func (t *tool) keepsHelm3Defaults() bool {
	controller := t.Find("Deployment", "", "helm-controller")
	if _, isKnown := t.helm3Defaults[controller]; !isKnown && controller != nil {
		text := controller.JSON()
		t.helm3Defaults[controller] = bytes.Contains(text, []byte("UseHelm3Defaults=true")) || earlyController().Match(text)
	}
	return t.helm3Defaults[controller]
}

var earlyController = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`helm-controller:v(0\.|1\.[0-4]\.)`) })

// releaseName shortens a long name as helm-controller does.
func releaseName(spec releaseSpec, name string) string {
	const longest, digits = 53, 12
	if spec.TargetNamespace != "" {
		name = spec.TargetNamespace + "-" + name
	}
	if name = cmp.Or(spec.ReleaseName, name); len(name) <= longest {
		return name
	}
	sum := sha256.Sum256([]byte(name))
	return name[:longest-digits-1] + "-" + hex.EncodeToString(sum[:])[:digits]
}

func (t *tool) findChart(ctx context.Context, d *fleet.Deployer, chart chartSpec, r *fleet.Release) (failure *fleet.Unit) {
	wanted, _, sourceField := sourceOf(d.Document)
	chartField, versionField := []any{"spec", "chart", "spec", "chart"}, []any{"spec", "chart", "spec", "version"}
	if d.Text("spec", "chartRef", "name") != "" {
		chart, chartField, versionField = chartSpec{}, sourceField, sourceField
	}
	if shared := t.find(wanted); shared != nil && wanted.Kind == "HelmChart" {
		(&fleet.Deployer{Document: shared}).Spec(&chart)
		wanted = chart.SourceRef.from(shared)
	}
	r.Field, r.IgnoreMissingFiles = manifest.NewPath(versionField...), chart.IgnoreMissingValuesFiles
	r.ValuesFiles = slices.DeleteFunc(append([]string{chart.ValuesFile}, chart.ValuesFiles...), func(file string) bool { return file == "" })

	if wanted.Kind == "HelmRepository" || wanted.Kind == "HelmChart" {
		repository := t.find(wanted)
		if repository == nil {
			return t.lacking(d, wanted, sourceField)
		}
		source := render.Source{Kind: render.HelmChart, URL: repository.Text("spec", "url"), Chart: chart.Chart, Version: chart.Version, Insecure: isInsecure(repository)}
		r.Path, failure = t.Fetched(ctx, d, source, versionField...)
		r.Fetched = chart.Chart
		return failure
	}
	a, failure := t.locate(ctx, d, wanted, chart.Chart, sourceField, chartField)
	if failure != nil {
		return failure
	}
	if r.Path = a.dir; a.isFetched {
		r.Fetched = cmp.Or(filepath.Base(chart.Chart), wanted.Name)
	}
	for i := 0; wanted.Kind != "OCIRepository" && i < len(r.ValuesFiles); i++ {
		r.ValuesFiles[i] = fleet.Join(a.top, r.ValuesFiles[i])
	}
	return nil
}

// addValues merges in helm-controller's order. It gives a fault if a ConfigMap or a key is certain to be missing.
func (t *tool) addValues(d *fleet.Deployer, spec releaseSpec, r *fleet.Release) *fleet.Unit {
	var assignments []helm.Layer
	for i, from := range spec.ValuesFrom {
		wanted, key := from.from(d.Document), cmp.Or(from.ValuesKey, "values.yaml")
		holder := t.find(wanted)
		if holder == nil {
			// A Secret is seldom in the tree: an operator, or a person, makes it.
			words, isCertain := t.Lacks(wanted.Kind, wanted.Namespace, wanted.Name)
			if isCertain && !from.Optional && wanted.Kind == "ConfigMap" {
				return t.Fault(d, words, "spec", "valuesFrom", i, "name")
			} else if !isCertain || wanted.Kind == "Secret" {
				r.Doubt = "its values from the " + wanted.Kind + " " + wanted.Name + " are not known"
			}
			continue
		}
		value, isSet := dataOf(holder)[key]
		switch {
		case !isSet && !from.Optional && wanted.Kind == "ConfigMap":
			return t.Fault(d, fmt.Sprintf("the ConfigMap %s has no key %s", wanted.Name, key), "spec", "valuesFrom", i, "valuesKey")
		case !isSet && from.Optional:
		case !isSet || isEncrypted(value):
			r.Doubt = "its values from the " + wanted.Kind + " " + wanted.Name + " are not known"
		case from.TargetPath != "":
			unquoted := strings.Trim(value, `"'`)
			assignments = append(assignments, helm.Layer{Set: from.TargetPath + "=" + unquoted, AsString: unquoted != value})
		default:
			r.Overrides.Layers = append(r.Overrides.Layers, helm.Layer{Text: []byte(value)})
			r.AddText(holder, manifest.NewPath("data", key), value)
		}
		if wanted.Kind == "Secret" {
			r.Secrets = append(r.Secrets, leavesOf(value)...)
		}
	}
	r.AddInline(d, "spec", "values")
	r.Overrides.Layers = append(r.Overrides.Layers, assignments...)
	return nil
}

// leavesOf gives a text, and each string in it if it is YAML.
func leavesOf(text string) []string {
	leaves := []string{text}
	var collect func(any)
	collect = func(value any) {
		switch value := value.(type) {
		case string:
			leaves = append(leaves, value)
		case []any:
			for _, item := range value {
				collect(item)
			}
		case map[string]any:
			for _, item := range value {
				collect(item)
			}
		}
	}
	var values any
	if yaml.Unmarshal([]byte(text), &values) == nil {
		collect(values)
	}
	return leaves
}
