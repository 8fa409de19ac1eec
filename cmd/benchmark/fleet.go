package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"sigs.k8s.io/yaml"
)

const (
	fleetClusters = 16
	fleetApps     = 20
)

// writeFleet writes clusters in pairs that share a stage. Each has a Flux Kustomization for each app, which builds
// that stage's overlay of the app's base.
func writeFleet(root string, clusters, apps int) error {
	var failures []error
	write := func(path, text string) { failures = append(failures, writeFile(filepath.Join(root, path), text)) }
	sync := func(name, path, rest string) string {
		return "---\napiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: " + name + ", namespace: flux-system}\nspec:\n" +
			"  interval: 10m\n  prune: true\n  sourceRef: {kind: GitRepository, name: flux-system}\n  path: ./" + path + "\n" + rest
	}
	for app := range apps {
		var base []string
		for _, kind := range strings.Fields("deployment service configmap account role binding budget") {
			write(fmt.Sprintf("apps/app%d/base/%s.yaml", app, kind), render(kind, app))
			base = append(base, kind+".yaml")
		}
		write(fmt.Sprintf("apps/app%d/base/kustomization.yaml", app), "resources: ["+strings.Join(base, ", ")+"]\n")
	}
	for cluster := range clusters {
		dir, stage, text := fmt.Sprint("clusters/cluster", cluster), fmt.Sprint("stage", cluster/2), ""
		write(dir+"/flux-system/gotk-sync.yaml", sync("flux-system", dir, ""))
		for app := range apps {
			overlay := fmt.Sprintf("apps/app%d/%s", app, stage)
			write(overlay+"/kustomization.yaml", fmt.Sprintf("resources: [../base]\nnamespace: team%d\npatches: [{path: patch.yaml, target: {kind: Deployment}}]\n", app))
			write(overlay+"/patch.yaml", "apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: any\n  labels:\n    cluster: ${CLUSTER}\nspec:\n  minReadySeconds: 5\n")
			text += sync(fmt.Sprint("app", app), overlay, fmt.Sprintf("  postBuild: {substitute: {CLUSTER: cluster%d}}\n", cluster))
		}
		write(dir+"/apps.yaml", text)
	}
	return errors.Join(failures...)
}

// fleet works on a copy with a history of its own, in which one app's file then changes.
func (b *bench) fleet() error {
	root, source := b.in("fleet"), b.realFleet
	if source == "" {
		source = b.in("made-fleet")
		if err := writeFleet(source, fleetClusters, fleetApps); err != nil {
			return err
		}
	}
	const commit = `cp -R "$0" "$1" && cd "$1" && { [ -d .git ] || git init -q; } && git add -A && git -c user.name=a -c user.email=a@example.com commit -q --allow-empty -m all`
	if out, err := exec.Command("sh", "-c", commit, source, root).CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, out)
	}
	loop, err := b.fluxLoop(root)
	if err == nil {
		err = changeOneApp(root)
	}
	if err != nil {
		return err
	}
	in := func(args ...string) command { return command{args: append([]string{b.binary}, args...), dir: root} }
	times, err := alternate(min(b.runs, 3), in("eval", "-b", "k8s-1.34", "."), loop, in("diff", "-b", "k8s-1.34", "HEAD:.", "."))
	if err == nil {
		printRow("`eval` of a fleet", times[0], "`flux build` and kubeconform", times[1], "at most 0.33")
		printRow("`diff` there, one app's file changed", times[2], "`eval`", times[0], "at most 0.2")
	}
	return err
}

// fluxLoop gives what a fleet's own CI runs: flux build for each Kustomization of each cluster, two at a time and with
// no network, and then kubeconform.
func (b *bench) fluxLoop(root string) (command, error) {
	rendering := exec.Command(b.binary, "render", "-b", "k8s-1.34", ".")
	rendering.Dir = root
	stream, err := rendering.Output()
	if len(stream) == 0 {
		return command{}, errors.Join(errors.New("the fleet renders nothing"), err)
	}
	var jobs strings.Builder
	for n, text := range strings.Split(string(stream), "\n---\n") {
		var object struct {
			APIVersion string
			Metadata   struct{ Name, Namespace string }
			Spec       struct{ Path string }
		}
		if yaml.Unmarshal([]byte(text), &object) != nil || !strings.HasPrefix(object.APIVersion, "kustomize.toolkit.") || !strings.Contains(text, "# Cluster: ") {
			continue
		}
		file := b.in(fmt.Sprint("loop/", n))
		if err := writeFile(file+".in", text); err != nil {
			return command{}, err
		}
		fmt.Fprintf(&jobs, "%s\x00%s\x00./%s\x00%s\x00", object.Metadata.Name, object.Metadata.Namespace, object.Spec.Path, file)
	}
	const script = `xargs -0 -n 4 -P 2 sh -c 'flux build kustomization "$0" -n "$1" --path "$2" --kustomization-file "$3.in" --dry-run >"$3.yaml"; true'; "$@"`
	check := b.kubeconform(b.in("loop")).args
	args := append([]string{"unshare", "--map-root-user", "--net", "sh", "-c", script, "loop", check[0], "-ignore-missing-schemas"}, check[1:]...)
	return command{args: args, dir: root, stdin: b.in("jobs")}, writeFile(b.in("jobs"), jobs.String())
}

func changeOneApp(root string) error {
	files, _ := filepath.Glob(filepath.Join(root, "apps", "*", "*", "*.yaml")) // The pattern is well formed.
	value := regexp.MustCompile(`(?m)^( +(?:replicas|minReadySeconds): )\d+$`)
	for _, file := range files {
		if text, err := os.ReadFile(file); err == nil && value.Match(text) {
			return writeFile(file, value.ReplaceAllString(string(text), "${1}17"))
		}
	}
	return errors.New("no file under apps sets replicas")
}
