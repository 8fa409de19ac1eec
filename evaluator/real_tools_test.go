package evaluator_test

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kubeyaml "k8s.io/apimachinery/pkg/util/yaml"

	"github.com/crdpolicy/crdpolicy/evaluator"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render/helm"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render/kustomize"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render/worker"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/workspace"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
	"github.com/crdpolicy/crdpolicy/internal/testcluster"
)

var trees = flag.String("trees", "", "compare render with the real tools on these folders, separated by commas, and not on the fixtures")

// treesToRender gives the fleet, and the files of each case and fixture.
func treesToRender(t *testing.T) []string {
	t.Helper()
	if *trees != "" {
		return strings.Split(*trees, ",")
	}
	fleet, _ := filepath.Abs("../testdata/fleet")
	roots := []string{fleet}
	for _, pattern := range []string{"../cmd/crdpolicy/testdata/cases/render/*.txtar", "../cmd/crdpolicy/testdata/cases/gitops/*.txtar", "internal/discover/testdata/*.txtar"} {
		paths, _ := filepath.Glob(pattern)
		for _, path := range paths {
			// The real Helm has no budget, and would take all memory.
			if text := storedBytes(t, path); !bytes.Contains(text, []byte("until 9")) {
				roots = append(roots, filepath.Join(t.TempDir(), filepath.Base(path)))
				if err := txtar.Write(txtar.Parse(text), roots[len(roots)-1]); err != nil {
					t.Fatal(err)
				}
			}
		}
	}
	return roots
}

func foldersWith(roots []string, name string) (dirs []string) {
	for _, root := range roots {
		_ = filepath.WalkDir(root, func(path string, _ fs.DirEntry, _ error) error {
			if filepath.Base(path) == name {
				dirs = append(dirs, filepath.Dir(path))
			}
			return nil
		})
	}
	return dirs
}

// sent is an object that render printed.
type sent struct {
	unstructured.Unstructured
	origin, cluster string
}

func objectsIn(stream []byte) (objects []sent, err error) {
	label := func(text, name string) string {
		return append(regexp.MustCompile("(?m)^# "+name+": (.*)").FindStringSubmatch(text), "", "")[1]
	}
	for _, text := range regexp.MustCompile(`(?m)^---\s*$`).Split(string(stream), -1) {
		one := sent{origin: label(text, "Origin"), cluster: label(text, "Cluster")}
		if err := kubeyaml.Unmarshal([]byte(text), &one.Object); err != nil {
			return nil, err
		}
		if one.IsList() {
			items, _ := one.ToList()
			for _, item := range items.Items {
				objects = append(objects, sent{Unstructured: item})
			}
		} else if one.Object != nil {
			objects = append(objects, one)
		}
	}
	return objects, nil
}

func rendered(t *testing.T, options evaluator.Options, keep func(sent) bool) ([]sent, *result.Report) {
	t.Helper()
	var stream bytes.Buffer
	options.Targets, options.Cache = []string{"1.34.0"}, t.TempDir()
	report, err := evaluator.Render(t.Context(), &stream, evaluator.RenderOptions{Options: options, ShowSecrets: true})
	if err != nil && strings.HasPrefix(err.Error(), "no manifest") {
		return nil, &result.Report{}
	}
	objects, parseErr := objectsIn(stream.Bytes())
	if err != nil || parseErr != nil {
		t.Fatal(options.Paths, err, parseErr)
	}
	return slices.DeleteFunc(objects, func(o sent) bool { return !keep(o) }), report
}

func byRealTool(ctx context.Context, dir string, line ...string) ([]sent, error) {
	command := exec.CommandContext(ctx, line[0], line[1:]...)
	command.Dir, command.Env = dir, append(os.Environ(), "KUBECONFIG="+os.DevNull)
	stream, err := command.Output()
	if exit, hasFailed := errors.AsType[*exec.ExitError](err); hasFailed {
		return nil, fmt.Errorf("%s", exit.Stderr)
	}
	return objectsIn(stream)
}

var sopsValue = regexp.MustCompile(`ENC\[AES256|\*\*SOPS\*\*|KipTT1BTKio=|eyJtYXNrIjoi`)

// textsOf gives each object as indented JSON, in an order of its own.
func textsOf(objects []sent) (texts []string) {
	for _, o := range objects {
		// Flux prints a mask in the place of what SOPS has encrypted.
		if o.GetKind() == "Secret" && sopsValue.MatchString(fmt.Sprint(o.Object)) {
			o.Object = map[string]any{"kind": "Secret", "metadata": o.Object["metadata"]}
		}
		text, _ := json.MarshalIndent(o.Object, "", " ")
		texts = append(texts, o.GetKind()+" "+o.GetNamespace()+" "+o.GetName()+"\n"+string(text))
	}
	slices.Sort(texts)
	return texts
}

// tally counts how builds compared.
type tally map[string]int

// compare holds our objects equal to the real tool's. Where that prints other values in a second run, only kinds count.
func (counts tally) compare(t *testing.T, name string, ours []sent, report *result.Report, ask func() ([]sent, error)) {
	t.Helper()
	// The real tool would fetch what is remote, or run a plugin.
	if len(report.Unchecked) > 0 && report.Summary.Errors == 0 || strings.Contains(reasonsOf(report), "fetch") {
		counts["unchecked, so not compared"]++
		return
	}
	// It would also expand aliases without end.
	if slices.ContainsFunc(report.Violations, func(v result.Violation) bool { return strings.Contains(v.Message, "alias") }) {
		return
	}
	theirs, err := ask()
	fails := report.Summary.Errors > 0
	switch diff := gocmp.Diff(textsOf(theirs), textsOf(ours)); {
	case !fails && err != nil && strings.Contains(err.Error(), "helm dependency build"):
		counts["its local dependencies are not packed, so not compared"]++
	case fails != (err != nil):
		t.Errorf("%s: the real tool says %v, and we say %+v", name, err, report.Violations)
	case fails:
		counts["both fail"]++
	case diff == "":
		counts["equal"]++
	default:
		if again, _ := ask(); slices.Equal(textsOf(again), textsOf(theirs)) || len(ours) != len(theirs) {
			t.Errorf("%s (-real +ours):\n%.2000s", name, diff)
		} else {
			counts["as many objects, with random values"]++
		}
	}
}

func (counts tally) finish(t *testing.T) {
	t.Helper()
	if t.Log(counts); counts["equal"] == 0 && *trees == "" {
		t.Error("nothing was compared")
	}
}

func TestChartsRenderAsInHelm(t *testing.T) {
	program, counts := testcluster.Tool(t, "helm"), tally{}
	on, err := target.Resolve([]string{"1.34.0"}, target.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, dir := range foldersWith(treesToRender(t), "Chart.yaml") {
		if text := storedBytes(t, filepath.Join(dir, "Chart.yaml")); bytes.Contains(text, []byte("type: library")) {
			continue
		}
		chart := &helm.Chart{Host: worker.Host{Files: workspace.Disk()}, Install: helm.Install{Path: dir, Name: "web", Namespace: "shop", Exact: true}}
		output, _, err := chart.Output(t.Context(), render.Environment{Target: on[0], Chance: true})
		if err != nil {
			t.Fatal(err)
		}
		ours, report := asSent(output)
		counts.compare(t, dir, ours, report, func() ([]sent, error) {
			return byRealTool(t.Context(), dir, program, "template", "web", ".", "--namespace=shop", "--include-crds", "--kube-version=1.34.0",
				"--api-versions="+strings.Join(helm.ClusterOf(on[0], nil).APIs, ","))
		})
	}
	counts.finish(t)
}

func TestKustomizationsBuildAsInKustomize(t *testing.T) {
	program, counts := testcluster.Tool(t, "kustomize"), tally{}
	for _, dir := range foldersWith(treesToRender(t), "kustomization.yaml") {
		if bytes.Contains(storedBytes(t, filepath.Join(dir, "kustomization.yaml")), []byte("kind: Component")) {
			continue
		}
		ours, report := builtByUs(t, dir)
		counts.compare(t, dir, ours, report, func() ([]sent, error) {
			return byRealTool(t.Context(), dir, program, "build", "--load-restrictor=LoadRestrictionsNone", "--enable-helm")
		})
	}
	counts.finish(t)
}

// builtByUs builds one folder, without the overlays below it and without following what its objects deploy.
func builtByUs(t *testing.T, dir string) ([]sent, *result.Report) {
	t.Helper()
	files := workspace.Disk()
	on, err := target.Resolve([]string{"1.34.0"}, target.Options{})
	if err != nil {
		t.Fatal(err)
	}
	build := &kustomize.Build{Host: worker.Host{Files: files}, Job: kustomize.Job{Dir: dir, Repository: "/", Cluster: helm.ClusterOf(on[0], nil)}}
	output, err := build.Output(t.Context(), kustomize.Use{})
	if err != nil {
		t.Fatal(err)
	}
	return asSent(output)
}

func asSent(output render.Output) (objects []sent, report *result.Report) {
	report = &result.Report{Unchecked: slices.DeleteFunc(output.Unchecked, func(u result.Unchecked) bool { return u.Reason == render.IdleTemplate })}
	for _, d := range output.Documents {
		switch {
		case d.Object != nil:
			objects = append(objects, sent{Unstructured: unstructured.Unstructured{Object: d.Unstructured()}})
		case d.Problems[0].Cause == render.UnknownHook || d.Problems[0].Cause == render.ReleaseTooLarge:
			// Helm's template command does not try what only its install does.
		default:
			report.Summary.Errors++
			report.Violations = append(report.Violations, result.Violation{Severity: result.Error, Message: d.Problems[0].Detail})
		}
	}
	return objects, report
}

func TestHelmfilesRenderAsInHelmfile(t *testing.T) {
	program, counts := testcluster.Tool(t, "helmfile"), tally{}
	testcluster.Tool(t, "helm")
	for _, dir := range foldersWith(treesToRender(t), "helmfile.yaml") {
		ours, report := rendered(t, evaluator.Options{Paths: []string{filepath.Join(dir, "helmfile.yaml")}}, func(sent) bool { return true })
		for _, environment := range clustersOf(ours) {
			own := slices.DeleteFunc(slices.Clone(ours), func(o sent) bool { return o.cluster != environment })
			counts.compare(t, dir+" "+environment, own, report, func() ([]sent, error) {
				return byRealTool(t.Context(), dir, program, "template", "--skip-deps", "--include-crds", "--environment="+cmp.Or(environment, "default"))
			})
		}
	}
	counts.finish(t)
}

func clustersOf(objects []sent) (clusters []string) {
	for _, o := range objects {
		if !slices.Contains(clusters, o.cluster) {
			clusters = append(clusters, o.cluster)
		}
	}
	return clusters
}

// Each Kustomization goes to flux build as we rendered it, which the comparison of its parent holds to be right.
func TestKustomizationsBuildAsInFlux(t *testing.T) {
	program, counts, roots := testcluster.Tool(t, "flux"), tally{}, treesToRender(t)
	if *trees == "" {
		roots = roots[:1]
	}
	for _, root := range roots {
		all, _ := rendered(t, evaluator.Options{Paths: []string{root}}, func(sent) bool { return true })
		for _, k := range all {
			path, _, _ := unstructured.NestedString(k.Object, "spec", "path")
			if k.GroupVersionKind().Group != "kustomize.toolkit.fluxcd.io" || k.cluster == "" {
				continue
			}
			owner := "Kustomization " + k.GetNamespace() + "/" + k.GetName()
			ours := slices.DeleteFunc(slices.Clone(all), func(o sent) bool { return o.cluster != k.cluster || !strings.HasSuffix(o.origin, owner) })
			own := &result.Report{}
			if len(ours) == 0 || reachesOut(t, filepath.Join(root, path), k) {
				own.Unchecked = []result.Unchecked{{}}
			}
			counts.compare(t, k.cluster+" "+owner, ours, own, func() ([]sent, error) {
				file := filepath.Join(t.TempDir(), "kustomization.json")
				storeBytes(t, file, withVariables(k, all))
				return byRealTool(t.Context(), root, program, "build", "kustomization", k.GetName(), "--namespace="+k.GetNamespace(), "--path="+filepath.Join(root, path),
					"--kustomization-file="+file, "--dry-run")
			})
		}
	}
	counts.finish(t)
}

// reachesOut reports whether flux would open a connection to build a folder, or might.
func reachesOut(t *testing.T, dir string, k sent) bool {
	t.Helper()
	dirs := foldersWith([]string{dir}, "kustomization.yaml")
	if slices.Contains(dirs, dir) {
		dirs = []string{dir}
	}
	components, _, _ := unstructured.NestedStringSlice(k.Object, "spec", "components")
	for _, component := range components {
		dirs = append(dirs, filepath.Join(dir, component))
	}
	return slices.ContainsFunc(dirs, func(dir string) bool {
		_, report := builtByUs(t, dir)
		return len(report.Unchecked) > 0
	})
}

// withVariables writes into a Kustomization the variables that it would read from the cluster.
func withVariables(k sent, all []sent) []byte {
	own := k.DeepCopy().Object
	references, _, _ := unstructured.NestedSlice(own, "spec", "postBuild", "substituteFrom")
	stated, _, _ := unstructured.NestedMap(own, "spec", "postBuild", "substitute")
	variables := map[string]any{}
	for _, reference := range references {
		for _, o := range all {
			if wanted := reference.(map[string]any); o.cluster == k.cluster && o.GetNamespace() == k.GetNamespace() && o.GetKind() == wanted["kind"] && o.GetName() == wanted["name"] {
				data, _, _ := unstructured.NestedStringMap(o.Object, "data")
				for name, value := range data {
					if decoded, err := base64.StdEncoding.DecodeString(value); o.GetKind() == "Secret" && err == nil {
						value = string(decoded)
					}
					variables[name] = value
				}
			}
		}
	}
	if maps.Copy(variables, stated); len(variables) > 0 {
		_ = unstructured.SetNestedMap(own, map[string]any{"substitute": variables}, "spec", "postBuild")
	}
	text, _ := json.Marshal(own)
	return text
}
