package remote

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
	"github.com/crdpolicy/crdpolicy/internal/testsource"
)

type files = testsource.Files

// stocked gives a server on which each version of everything has a file "v" with that version.
func stocked(t *testing.T, server *testsource.Server) (commits, digests map[string]string) {
	t.Helper()
	commits, digests = map[string]string{}, map[string]string{}
	for _, version := range []string{"1.0.0", "1.10.0", "1.2.0", "2.0.0+b1", "3.0.0-rc.1"} {
		server.AddChart("web", version, files{"v": version})
		digests[version] = server.AddArtifact("config", strings.ReplaceAll(version, "+", "_"), files{"v": version})
		commits[version] = server.Commit("app", "v"+version, files{"v": version, ".gitattributes": "v export-ignore\n"})
	}
	return commits, digests
}

func versionAt(t *testing.T, store *Store, source render.Source) (string, error) {
	t.Helper()
	path, err := store.Path(t.Context(), source)
	if err != nil {
		return "", err
	}
	if source.Kind != render.File {
		path = filepath.Join(path, "v")
	}
	text, err := os.ReadFile(path)
	return string(text), err
}

func TestVersionsResolveAndPinnedOnesAreAskedForOnce(t *testing.T) {
	server := testsource.Start(t)
	commits, digests := stocked(t, server)
	server.Write("helm", files{"v1.0.0/a.yaml": "1.0.0", "main/a.yaml": "main"})
	chart := func(url, version string) render.Source {
		return render.Source{Kind: render.HelmChart, URL: url, Chart: "web", Version: version}
	}
	helm, charts, config, app := server.URL+"/helm", server.Registry()+"/charts", server.Registry()+"/config", server.URL+"/git/app"
	for _, c := range []struct {
		source render.Source
		want   string
		pinned bool
	}{
		{chart(helm, "1.2.0"), "1.2.0", true},
		{chart(helm+"/", "v1.2.0"), "1.2.0", true},
		{chart(helm, "1.x"), "1.10.0", false},
		{chart(helm, ""), "2.0.0+b1", false},
		{chart(helm, ">=3.0.0-0"), "3.0.0-rc.1", false},
		{chart(charts, "2.0.0+b1"), "2.0.0+b1", true},
		{chart(charts, "~1.2"), "1.2.0", false},
		{chart(charts, "*"), "2.0.0+b1", false},
		{render.Source{Kind: render.OCIArtifact, URL: config, Ref: "1.0.0"}, "1.0.0", true},
		{render.Source{Kind: render.OCIArtifact, URL: config, Digest: digests["1.2.0"]}, "1.2.0", true},
		{render.Source{Kind: render.OCIArtifact, URL: config, Version: ">=1", TagFilter: `^1\.[02]\.`}, "1.2.0", false},
		{render.Source{Kind: render.GitRepository, URL: app}, "3.0.0-rc.1", false},
		{render.Source{Kind: render.GitRepository, URL: app, Ref: "main"}, "3.0.0-rc.1", false},
		{render.Source{Kind: render.GitRepository, URL: app, Ref: "v1.2.0"}, "1.2.0", true},
		{render.Source{Kind: render.GitRepository, URL: app, Ref: commits["1.0.0"]}, "1.0.0", true},
		{render.Source{Kind: render.GitRepository, URL: app, Ref: commits["1.2.0"][:8]}, "1.2.0", true},
		{render.Source{Kind: render.GitRepository, URL: app, Version: "1.x"}, "1.10.0", false},
		{render.Source{Kind: render.File, URL: helm + "/v1.0.0/a.yaml"}, "1.0.0", true},
		{render.Source{Kind: render.File, URL: helm + "/main/a.yaml"}, "main", false},
	} {
		cache := t.TempDir()
		if _, err := versionAt(t, New(Options{Cache: cache}), c.source); !errors.Is(err, render.ErrNotFetched) {
			t.Errorf("%s before a fetch: %v", c.source, err)
		}
		for run, online := range []bool{true, false, true} {
			before := server.Requests.Load()
			got, err := versionAt(t, New(Options{Cache: cache, Online: online}), c.source)
			if asked := server.Requests.Load() > before; got != c.want || asked != (run == 0 || online && !c.pinned) {
				t.Errorf("%s, run %d: got %q, %v; asked the server: %t", c.source, run, got, err, asked)
			}
		}
	}
}

func TestWhatDoesNotExistIsRemembered(t *testing.T) {
	server, cache := testsource.Start(t), t.TempDir()
	stocked(t, server)
	for source, want := range map[render.Source]string{
		{Kind: render.HelmChart, URL: server.URL + "/helm", Chart: "web", Version: "1.3.0"}:          "the highest is 3.0.0-rc.1",
		{Kind: render.HelmChart, URL: server.URL + "/helm", Chart: "wbe"}:                            "no such chart",
		{Kind: render.HelmChart, URL: server.Registry() + "/charts", Chart: "web", Version: "9.0.0"}: "no such version",
		{Kind: render.OCIArtifact, URL: server.Registry() + "/config", Ref: "latest"}:                "no such version",
		{Kind: render.GitRepository, URL: server.URL + "/git/app", Ref: "v9"}:                        "no such branch",
		{Kind: render.GitRepository, URL: server.URL + "/git/app", Ref: strings.Repeat("a", 40)}:     "no such branch",
		{Kind: render.GitRepository, URL: server.URL + "/git/app", Ref: "--upload-pack=x"}:           "no name of a revision",
		{Kind: render.File, URL: server.URL + "/helm/none.yaml"}:                                     "no such file",
	} {
		for _, online := range []bool{true, false} {
			if _, err := versionAt(t, New(Options{Cache: cache, Online: online}), source); !errors.Is(err, render.ErrNoSuchVersion) || !strings.Contains(err.Error(), want) {
				t.Errorf("%s, online %t: %v", source, online, err)
			}
		}
	}
	// A repository that cannot be seen may be a private one.
	hidden := render.Source{Kind: render.HelmChart, URL: server.Registry() + "/private", Chart: "web", Version: "1.0.0"}
	if _, err := versionAt(t, New(Options{Cache: cache, Online: true}), hidden); err == nil || errors.Is(err, render.ErrNoSuchVersion) {
		t.Errorf("got %v", err)
	}
}

func TestMirrors(t *testing.T) {
	server := testsource.Start(t)
	stocked(t, server)
	server.Write("plain", files{"web/Chart.yaml": "", "web/v": "folder"})
	server.Write("pulled", files{"web-1.2.0.tgz": string(testsource.Archive("web/", files{"v": "1.2.0"}))})
	chart := func(url string) render.Source {
		return render.Source{Kind: render.HelmChart, URL: url, Chart: "web", Version: "1.2.0"}
	}
	git := render.Source{Kind: render.GitRepository, URL: "git@example.invalid:team/app.git", Ref: "v1.2.0"}
	for _, c := range []struct {
		source         render.Source
		from, to, want string
	}{
		{chart("https://example.invalid/helm"), "https://example.invalid/", server.URL, "1.2.0"},
		{chart("oci://example.invalid/charts"), "oci://example.invalid", server.Registry(), "1.2.0"},
		{chart("oci://example.invalid/charts"), "oci://example.invalid/charts", server.URL + "/helm", "1.2.0"},
		{chart("oci://example.invalid/charts"), "oci://example.invalid", server.URL, "1.2.0"},
		{render.Source{Kind: render.OCIArtifact, URL: "oci://example.invalid/web", Ref: "1.2.0"}, "oci://example.invalid", server.URL + "/helm", "1.2.0"},
		{chart("https://example.invalid"), "https://example.invalid", server.Registry() + "/charts", "1.2.0"},
		{chart("https://example.invalid"), "https://example.invalid", server.Dir + "/helm", "1.2.0"},
		{chart("oci://example.invalid/charts"), "oci://example.invalid/charts", server.Dir + "/helm", "1.2.0"},
		{chart("https://example.invalid"), "https://example.invalid", server.Dir + "/pulled", "1.2.0"},
		{chart("https://example.invalid/../.."), "https://example.invalid", server.Dir + "/plain", "folder"},
		{git, "ssh://git@example.invalid/team/app", server.URL + "/git/app", "1.2.0"},
		{git, "ssh://example.invalid/team", server.Dir + "/git", "1.2.0"},
	} {
		options := Options{Cache: t.TempDir(), Mirrors: map[string]string{c.from: c.to}, Online: strings.Contains(c.to, "://")}
		if got, err := versionAt(t, New(options), c.source); got != c.want {
			t.Errorf("%s by %s: got %q, %v", c.source, c.to, got, err)
		}
		if _, err := versionAt(t, New(Options{Cache: options.Cache}), c.source); !errors.Is(err, render.ErrNotFetched) {
			t.Errorf("%s: what the mirror %s gave is used without it: %v", c.source, c.to, err)
		}
	}
	if l := New(Options{Mirrors: map[string]string{"https://example.com": "x"}}).mirrored(chart("https://example.community")); l.isMirrored {
		t.Error("a prefix matches within a name")
	}
}

func TestTheCacheBearsRunsSideBySideAndDamage(t *testing.T) {
	server, cache := testsource.Start(t), t.TempDir()
	server.AddChart("web", "1.0.0", files{"v": "1.0.0"})
	source := render.Source{Kind: render.HelmChart, URL: server.URL + "/helm", Chart: "web", Version: "1.x"}
	fetchAll := func() {
		var runs sync.WaitGroup
		for range 8 {
			runs.Go(func() {
				if got, err := versionAt(t, New(Options{Cache: cache, Online: true}), source); got != "1.0.0" {
					t.Errorf("got %q, %v", got, err)
				}
			})
		}
		runs.Wait()
	}
	fetchAll()
	path, _ := New(Options{Cache: cache}).Path(t.Context(), source)
	if err := os.Remove(filepath.Join(path, "v")); err != nil {
		t.Fatal(err)
	}
	if _, err := New(Options{Cache: cache}).Path(t.Context(), source); !errors.Is(err, render.ErrNotFetched) {
		t.Errorf("half a chart is used: %v", err)
	}
	if got, err := versionAt(t, New(Options{Cache: cache, Online: true}), source); got != "1.0.0" {
		t.Errorf("after damage: got %q, %v", got, err)
	}

	server.Close()
	store := New(Options{Cache: cache, Online: true})
	if got, err := versionAt(t, store, source); got != "1.0.0" || store.Report()[0].State != result.Failed {
		t.Errorf("with the server gone: got %q, %v, %v", got, err, store.Report())
	}
}
