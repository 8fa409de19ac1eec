package config

import (
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"

	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

const schemaFile = "../../../docs/crdpolicy.schema.json"

func knownRules() []string {
	return []string{"api/deprecated", "api/removed", "field/unknown", "pod/probe"}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func writeFile(t *testing.T, file, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(file), 0o750); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

// load reads settings from a new working folder.
func load(t *testing.T, text string) (*Config, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	writeFile(t, "c.yaml", text)
	c, err := Load("c.yaml")
	if err != nil {
		return nil, err
	}
	return c, c.CheckRules(knownRules())
}

func TestVersion1StillLoads(t *testing.T) {
	in := func(path string) string { return filepath.Join("testdata", "v1", path) }
	got := must(Load(in("settings.yaml")))
	want := &Config{
		Version: 1, Targets: []string{"k8s-1.29..k8s-1.31", "1.20", in("clusters/prod.tar.gz")}, ClientVersion: "1.30.2",
		FeatureGates:  map[string]bool{"SidecarContainers": true, "ImageVolume": false},
		RuntimeConfig: map[string]bool{"batch/v2alpha1": true},
		Paths:         []string{in("deploy"), in("charts")}, Ignore: []string{"deploy/vendor", "**/*.gen.yaml"},
		CRDs: []string{in("third-party/crds")}, APIVersions: []string{"monitoring.coreos.com/v1"},
		Policies: []string{in("policy")}, Baseline: in("baseline.json"),
		Rules: map[string]string{"api/deprecated": "error", "api/*": "warning", "pod/probe": Off},
		Overrides: []Override{
			{Paths: []string{"deploy/legacy"}, Targets: []string{"k8s-1.21"}},
			{Paths: []string{"charts/*"}, Values: map[string]ValueSet{
				"defaults": {}, "prod": {Files: []string{in("values/prod.yaml")}, Set: []string{"replicas=3"}},
			}},
		},
		Exceptions: []Exception{
			{"api/removed", "deploy/old", "batch/*", "CronJob", "shop", "report-*", "", "goes away with the old cluster"},
			{Rule: Unchecked, Kind: "Widget", Reason: "its vendor publishes no CRD"},
		},
	}
	if diff := cmp.Diff(want, got, cmpopts.IgnoreUnexported(Config{})); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if err := got.CheckRules(knownRules()); err != nil {
		t.Error(err)
	}
	for rule, level := range map[string]string{"api/deprecated": "error", "api/removed": "warning", "pod/probe": Off, "pod/other": ""} {
		if got.Level(rule) != level {
			t.Errorf("the level of %s is %q, want %q", rule, got.Level(rule), level)
		}
	}
	if got.TargetGroupOf(in("deploy/legacy/a.yaml"), "") != 0 || got.TargetGroupOf(in("charts/web"), "") != -1 {
		t.Error("targets apply to the wrong paths")
	}
	if len(got.ValueSets(in("charts/web"))) != 2 || got.ValueSets(in("deploy/legacy")) != nil {
		t.Error("values apply to the wrong charts")
	}
	if gates := Switches(got.FeatureGates); gates != "ImageVolume=false,SidecarContainers=true" {
		t.Errorf("the gates are %s", gates)
	}
}

func TestManualShowsSettingsThatLoad(t *testing.T) {
	_, example, _ := strings.Cut(string(must(os.ReadFile("../../../docs/configuration.md"))), "# .crdpolicy.yaml\n")
	example, _, _ = strings.Cut(example, "```")
	if _, err := load(t, example); err != nil {
		t.Error(err)
	}
}

func TestSchemaHasTheKeysOfTheTypes(t *testing.T) {
	schema := jsonschema.NewCompiler().MustCompile(schemaFile)
	override := schema.Properties["overrides"].Items.(*jsonschema.Schema)
	for typed, part := range map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[Config]():    schema,
		reflect.TypeFor[Override]():  override,
		reflect.TypeFor[ValueSet]():  override.Properties["values"].AdditionalProperties.(*jsonschema.Schema),
		reflect.TypeFor[Exception](): schema.Properties["exceptions"].Items.(*jsonschema.Schema),
	} {
		names, _ := fieldsOf(typed)
		if diff := cmp.Diff(slices.Sorted(slices.Values(names)), slices.Sorted(maps.Keys(part.Properties))); diff != "" {
			t.Errorf("%s (-type +schema):\n%s", typed, diff)
		}
	}

	for text, valid := range map[string]bool{
		string(must(os.ReadFile("testdata/v1/settings.yaml"))): true,
		"{version: 1, target: [a]}":                            false,
		"{version: 1, exceptions: [{kind: Pod, name: a}]}":     false,
		"{version: 1, rules: {a/b: info}}":                     false,
	} {
		var value any
		if err := yaml.Unmarshal([]byte(text), &value); err != nil {
			t.Fatal(err)
		}
		if err := schema.Validate(value); (err == nil) != valid {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestMistakesNameLineAndCause(t *testing.T) {
	const v1 = "version: 1\n"
	for text, want := range map[string]string{
		"":                                        `c.yaml:1: the settings need the line "version: 1"`,
		"paths: [a]":                              `c.yaml:1: the settings need the line "version: 1"`,
		"novel: true\nversion: 2":                 `c.yaml:2: this crdpolicy reads version 1 of the settings, not "2"`,
		"- a":                                     "c.yaml:1: the file must be a mapping",
		v1 + "tragets: [a]":                       `c.yaml:2: unknown key "tragets"; did you mean targets?`,
		v1 + "exceptions:\n- reasn: a":            `c.yaml:3: unknown key "reasn"; did you mean reason?`,
		v1 + "paths: [a]\npaths: [b]":             `c.yaml:3: mapping key "paths" already defined at line 2`,
		v1 + "paths:\n\t- a":                      "c.yaml:3: a tab is used for indentation",
		v1 + "paths: {a: b}":                      "c.yaml:2: paths must be a list",
		v1 + "paths:\n- a\n-\n":                   "c.yaml:4: paths[1] is empty",
		v1 + "featureGates: {A: maybe}":           "c.yaml:2: featureGates.A must be true or false",
		v1 + "---\npaths: [a]":                    "c.yaml:2: a second document",
		v1 + "rules:\n  api/removed: info":        `c.yaml:3: the level of api/removed is "info"`,
		v1 + "rules:\n  api/remove: off":          `c.yaml:3: unknown rule "api/remove"; did you mean api/removed?`,
		v1 + "rules:\n  probe: off":               "did you mean pod/probe?",
		v1 + "rules:\n  pod: off":                 "did you mean pod/*?",
		v1 + "exceptions:\n- kind: Pod":           "c.yaml:3: an exception needs a reason",
		v1 + "exceptions:\n- reason: a":           "c.yaml:3: an exception needs a rule, path",
		v1 + "exceptions: [{rule: x, reason: a}]": `c.yaml:2: unknown rule "x"`,
		v1 + "overrides:\n- targets: [a]":         "c.yaml:3: an override needs paths",
		v1 + "overrides:\n- paths: [a]":           "c.yaml:3: an override needs targets, values or apply",
		v1 + "ignore: ['a[']":                     "c.yaml:2: the pattern \"a[\" has an unclosed",
		v1 + "ignore: ['!a']":                     "cannot be negated",
		v1 + `ignore: ['a\b']`:                    "separate folders with /",
		v1 + "overrides: [&a {<<: *a}]":           "aliases expand",
		v1 + strings.Repeat("#", maxConfigSize):   "larger than 1 MiB",
	} {
		if _, err := load(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80q gives %v, want %s", text, err, want)
		}
	}
}

func TestSettingsAsPeopleSaveThem(t *testing.T) {
	const clean = "version: 1\ntargets: [\"1.20\"]\n"
	for name, text := range map[string]string{
		"bare number": "version: 1\ntargets: 1.20",
		"CRLF":        strings.ReplaceAll(clean, "\n", "\r\n"),
		"BOM":         "\ufeff" + clean,
		"UTF-16":      must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)),
		"markers":     "---\n" + clean + "exceptions:\n---\n",
		"anchors":     "version: 1\noverrides: [&o {paths: a, targets: &t [1.20]}, {<<: *o, paths: b}]\ntargets: *t",
	} {
		if c, err := load(t, text); err != nil || !slices.Equal(c.Targets, []string{"1.20"}) {
			t.Errorf("%s: got %+v, %v", name, c, err)
		}
	}
}

func TestPatternsStartFromTheFilesFolder(t *testing.T) {
	must(load(t, "version: 1\nignore: [./vendor/, /top.yaml, '**/*.gen.yaml', 'a/*/tests']"))
	root, link := must(os.Getwd()), filepath.Join(t.TempDir(), "link")
	writeFile(t, "vendor/x.yaml", "")
	if err := os.Symlink(root, link); err != nil {
		t.Skip(err)
	}
	t.Chdir("vendor")
	c := must(Load("../c.yaml"))
	for path, want := range map[string]bool{
		".": true, "deep/x.yaml": true, "../top.yaml": true, "../b/c.gen.yaml": true, "../a/web/tests/t.yaml": true,
		filepath.Join(root, "vendor"): true, filepath.Join(link, "vendor", "x.yaml"): true,
		"../vendored/x.yaml": false, "../b/top.yaml": false, "../a/web/x.yaml": false, "-": false, "": false,
	} {
		if c.Ignores(path) != want {
			t.Errorf("Ignores(%q) = %t", path, !want)
		}
	}
}

func TestFindStopsAtTheRepository(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, file := range []string{".crdpolicy.yaml", "sub/dir/a", "repo/.git", "two/.crdpolicy.yaml", "two/.crdpolicy.yml"} {
		writeFile(t, file, "")
	}
	for dir, want := range map[string]string{".": ".crdpolicy.yaml", "sub/dir": ".crdpolicy.yaml", "repo": ""} {
		if got := must(Find(dir)); got != want {
			t.Errorf("Find(%q) = %q, want %q", dir, got, want)
		}
	}
	if _, err := Find("two"); err == nil {
		t.Error("two files are no error")
	}
}

func TestExceptionMatchesOnlyWhenAllItStatesDoes(t *testing.T) {
	t.Chdir("testdata/v1")
	c := must(Load("settings.yaml"))
	job := result.Object{APIVersion: "batch/v1beta1", Kind: "CronJob", Namespace: "shop", Name: "report-daily"}
	if got := c.Excepting("api/removed", "deploy/old/a.yaml", job, ""); !slices.Equal(got, []int{0}) {
		t.Errorf("got %v", got)
	}
	if got := c.Excepting(Unchecked, "a.yaml", result.Object{Kind: "Widget"}, ""); !slices.Equal(got, []int{1}) {
		t.Errorf("got %v", got)
	}

	misses := slices.Concat(
		c.Excepting("api/deprecated", "deploy/old/a.yaml", job, ""), c.Excepting("api/removed", "deploy/older.yaml", job, ""),
		c.Excepting("api/removed", "a.yaml", result.Object{Kind: "Widget"}, ""))
	for i := range 4 {
		other := job
		*[]*string{&other.APIVersion, &other.Kind, &other.Namespace, &other.Name}[i] = "other"
		misses = append(misses, c.Excepting("api/removed", "deploy/old/a.yaml", other, "")...)
	}
	if len(misses) > 0 {
		t.Errorf("%d wrong matches", len(misses))
	}
}

func TestUnusedExceptionsAreThoseOfTheRunsPaths(t *testing.T) {
	c := must(load(t, "version: 1\npaths: [a, b]\nexceptions:\n- {path: a/*.yaml, reason: one}\n- {kind: Pod, reason: two}\n- {path: typo, reason: three}"))
	for paths, want := range map[string]int{"a b": 3, ".": 3, "a/x.yaml": 2, "b": 1, "-": 0} {
		if got := c.Unused(nil, strings.Fields(paths)); len(got) != want {
			t.Errorf("on %s: %q", paths, got)
		}
	}
	got := c.Unused(map[int]bool{0: true, 2: true}, []string{"."})
	if want := []string{"c.yaml:5: this exception matches nothing in this run (two)"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestIgnoreComments(t *testing.T) {
	for comment, want := range map[string][]string{
		"# crdpolicy:ignore a/b":                   {"a/b"},
		"#crdpolicy: ignore a/b, c/* d/e":          {"a/b", "c/*", "d/e"},
		"# crdpolicy:ignore a/b -- until batch/v1": {"a/b"},
		"# crdpolicy:ignore a/b: as in batch/v1":   {"a/b"},
		"# noqa # crdpolicy:ignore typo":           {"typo"},
		"# crdpolicy:ignore":                       {},
		"# crdpolicy:ignored a/b":                  nil,
		"# do not use crdpolicy:ignore a/b":        nil,
	} {
		if got, isIgnore := IgnoredBy(comment); !slices.Equal(got, want) || isIgnore != (want != nil) {
			t.Errorf("%q gives %q, %t", comment, got, isIgnore)
		}
	}
}
