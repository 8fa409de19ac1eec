package remote

import (
	"bytes"
	"encoding/pem"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"oras.land/oras-go/v2/registry/remote/retry"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
	"github.com/crdpolicy/crdpolicy/internal/testsource"
)

// It dials nothing.
func TestHostsThatAreNeverAsked(t *testing.T) {
	for host, isRefused := range map[string]bool{
		"169.254.169.254": true, "::ffff:169.254.0.1": true, "fe80::1%eth0": true, "64:ff9b::a9fe:a9fe": true, "fd00:ec2::254": true,
		"2852039166": true, "0xa9fea9fe": true, "0251.0376.0.1": true, "0.0.0.0": true, "": true, "-oProxyCommand=x": true,
		"127.0.0.1": false, "10.0.0.1": false, "2001:db8::1": false, "charts.example.com": false, "3m.example.": false,
	} {
		if err := checkHost(host); (err != nil) != isRefused {
			t.Errorf("%q: %v", host, err)
		}
	}
}

func TestOnlyKnownProtocolsAreUsed(t *testing.T) {
	server := testsource.Start(t)
	server.Commit("app", "v1", files{"v": "1"})
	local := filepath.Join(server.Dir, "git", "app")
	for _, url := range []string{local, "file://" + local, "ext::git-upload-pack " + local, "git://127.0.0.1/app", "ftp://127.0.0.1/app"} {
		for _, kind := range []render.SourceKind{render.GitRepository, render.File, render.HelmChart, render.OCIArtifact} {
			_, err := New(Options{Cache: t.TempDir(), Online: true}).Path(t.Context(), render.Source{Kind: kind, URL: url, Chart: "web"})
			if err == nil || !strings.Contains(err.Error(), "only") && !strings.Contains(err.Error(), "its URL") {
				t.Errorf("%s as %s: %v", url, kind, err)
			}
		}
	}
}

func sourcesOn(server *testsource.Server, user string) []render.Source {
	server.AddChart("web", "1.0.0", files{"v": "1.0.0"})
	server.Commit("app", "v1.0.0", files{"v": "1.0.0"})
	at := func(url string) string { return strings.Replace(url, "://", "://"+user, 1) }
	return []render.Source{
		{Kind: render.HelmChart, URL: at(server.URL + "/helm"), Chart: "web", Version: "1.0.0"},
		{Kind: render.HelmChart, URL: at(server.Registry() + "/charts"), Chart: "web", Version: "1.x"},
		{Kind: render.GitRepository, URL: at(server.URL + "/git/app"), Ref: "v1.0.0"},
	}
}

func isContent(r *http.Request) bool {
	return strings.HasSuffix(r.URL.Path, ".tgz") || strings.Contains(r.URL.Path, "/blobs/") || r.Method == http.MethodPost
}

func TestBadAnswers(t *testing.T) {
	spoil := func(change func([]byte) []byte) func(http.ResponseWriter, *http.Request, http.Handler) {
		return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
			whole := httptest.NewRecorder()
			next.ServeHTTP(whole, r)
			w.Header().Set("Content-Type", whole.Header().Get("Content-Type"))
			w.Header().Set("Content-Length", fmt.Sprint(whole.Body.Len()))
			_, _ = w.Write(change(whole.Body.Bytes()))
		}
	}
	cut := spoil(func(body []byte) []byte { return body[:len(body)/2] })
	for name, c := range map[string]struct {
		answer   func(http.ResponseWriter, *http.Request, http.Handler)
		times    int64
		recovers bool
	}{
		"429 once": {func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
			w.Header().Set("Retry-After", "1")
			w.WriteHeader(http.StatusTooManyRequests)
		}, 1, true},
		"cut once":   {cut, 1, true},
		"always cut": {cut, 99, false},
		"corrupt": {spoil(func(body []byte) []byte {
			if !bytes.Contains(body, []byte("refs/tags/")) {
				body[len(body)/2] ^= 1
			}
			return body
		}), 99, false},
		"silent": {func(_ http.ResponseWriter, r *http.Request, _ http.Handler) {
			_, _ = io.Copy(io.Discard, r.Body)
			<-r.Context().Done()
		}, 99, false},
	} {
		for i := range 3 {
			t.Run(fmt.Sprint(name, " ", i), func(t *testing.T) {
				t.Parallel()
				server, cache := testsource.Start(t), t.TempDir()
				source := sourcesOn(server, "")[i]
				var spoiled atomic.Int64
				server.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
					if isContent(r) && spoiled.Add(1) <= c.times {
						c.answer(w, r, next)
					} else {
						next.ServeHTTP(w, r)
					}
				})
				got, err := versionAt(t, New(Options{Cache: cache, Online: true, Patience: time.Second}), source)
				if (got == "1.0.0") != c.recovers || spoiled.Load() == 0 {
					t.Fatalf("got %q, %v", got, err)
				}
				if kept, _ := filepath.Glob(filepath.Join(cache, layout, "*", "*")); !c.recovers && len(kept) > 0 {
					t.Errorf("the cache keeps %v", kept)
				}
			})
		}
	}
}

// trusting gives an online store that takes the certificate of test servers.
func trusting(t *testing.T, server *testsource.Server, cache string) *Store {
	t.Helper()
	authority := filepath.Join(t.TempDir(), "ca.pem")
	if err := os.WriteFile(authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("GIT_SSL_CAINFO", authority)
	store := New(Options{Cache: cache, Online: true})
	store.web().transport.(*retry.Transport).Base.(*http.Transport).TLSClientConfig = server.Client().Transport.(*http.Transport).TLSClientConfig
	return store
}

func TestALoginGoesToItsOwnHostAlone(t *testing.T) {
	own, other, cache := testsource.New(t), testsource.New(t), t.TempDir()
	own.StartTLS()
	other.StartTLS()
	sources := sourcesOn(own, "ann:hunter2@")
	sourcesOn(other, "")
	other.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.Header.Get("Authorization")+r.Referer() != "" {
			t.Errorf("%s is sent %v", r.URL, r.Header)
		}
		next.ServeHTTP(w, r)
	})
	own.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		_, password, _ := r.BasicAuth()
		switch isRegistry := strings.HasPrefix(r.URL.Path, "/v2/"); {
		case r.URL.Path == "/token" && password == "hunter2" && r.FormValue("scope") == "repository:charts/web:pull":
			_, _ = fmt.Fprint(w, `{"token": "granted"}`)
		case isRegistry && r.Header.Get("Authorization") != "Bearer granted":
			w.Header().Set("WWW-Authenticate", `Bearer realm="`+own.URL+`/token",service="test"`)
			w.WriteHeader(http.StatusUnauthorized)
		case strings.HasSuffix(r.URL.Path, "/tags/list") && r.FormValue("last") == "":
			w.Header().Set("Link", `<`+r.URL.Path+`?last=0.1.0>; rel="next"`)
			_, _ = fmt.Fprint(w, `{"tags": ["0.1.0"]}`)
		case strings.HasPrefix(r.URL.Path, "/git/") || isContent(r) && (isRegistry || password == "hunter2"):
			http.Redirect(w, r, other.URL+r.URL.RequestURI(), http.StatusFound)
		case !isRegistry && password != "hunter2":
			w.WriteHeader(http.StatusUnauthorized)
		default:
			next.ServeHTTP(w, r)
		}
	})
	store := trusting(t, own, cache)
	for _, source := range sources {
		before := other.Requests.Load()
		if got, err := versionAt(t, store, source); got != "1.0.0" || other.Requests.Load() == before {
			t.Errorf("%s: got %q, %v", source, got, err)
		}
	}
	seen := fmt.Sprint(store.Report())
	_ = filepath.WalkDir(cache, func(path string, _ fs.DirEntry, _ error) error {
		text, _ := os.ReadFile(path)
		seen += path + string(text)
		return nil
	})
	if strings.Contains(seen, "hunter2") || strings.Contains(seen, "granted") {
		t.Errorf("a secret is shown or kept: %s", seen)
	}
}

func TestNoLoginGoesOverPlainHTTP(t *testing.T) {
	server := testsource.Start(t)
	server.Intercept(func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
		if r.Header.Get("Authorization") != "" {
			t.Errorf("%s is sent a login", r.URL)
		}
		w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
		w.WriteHeader(http.StatusUnauthorized)
	})
	for _, source := range sourcesOn(server, "ann:hunter2@") {
		before := server.Requests.Load()
		_, err := versionAt(t, New(Options{Cache: t.TempDir(), Online: true}), source)
		if err == nil || strings.Contains(err.Error(), "hunter2") || server.Requests.Load() == before {
			t.Errorf("%s: %v", source, err)
		}
	}
}

func TestAnArchiveStaysInItsFolder(t *testing.T) {
	server, outside := testsource.Start(t), t.TempDir()
	store := New(Options{Cache: filepath.Join(outside, "cache"), Online: true})
	fetch := func(tag string, content files) (string, error) {
		server.AddArtifact("config", tag, content)
		return store.Path(t.Context(), render.Source{Kind: render.OCIArtifact, URL: server.Registry() + "/config", Ref: tag})
	}
	for tag, name := range map[string]string{"up": "../../../../../escaped", "absolute": filepath.Join(outside, "escaped")} {
		if _, err := fetch(tag, files{name: "x"}); err == nil || !strings.Contains(err.Error(), "leads outside") {
			t.Errorf("%s: %v", name, err)
		}
	}
	dir, err := fetch("links", files{"v": "1", "inner": "-> v", "out": "-> " + outside, "out/escaped": "x", "a": "-> .", "b": "-> a/..", "c": "-> " + outside})
	if err != nil || !exists(filepath.Join(dir, "inner")) || exists(filepath.Join(dir, "b")) || exists(filepath.Join(dir, "c")) || exists(filepath.Join(outside, "escaped")) {
		t.Errorf("links: %v", err)
	}

	_, err = writeTree(filepath.Join(outside, "small"), func(into *tree) error {
		into.room = 10
		return into.unpackCompressed(strings.NewReader(string(testsource.Archive("", files{"a": "123456", "b": "123456"}))), asItIs)
	})
	if err == nil || !strings.Contains(err.Error(), "unpacks to more") {
		t.Errorf("past the limit: %v", err)
	}
}
