// Package testsource serves charts, artifacts and git repositories to tests, on 127.0.0.1.
package testsource

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"maps"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/google/go-containerregistry/pkg/registry"
	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
	"oras.land/oras-go/v2/content"
)

// Files holds texts by their paths.
type Files map[string]string

// Server is a Helm repository under /helm, git repositories under /git, and an OCI registry.
type Server struct {
	*httptest.Server
	// Dir holds what is served under /helm and /git.
	Dir      string
	Requests atomic.Int64

	t        testing.TB
	registry http.Handler
	charts   map[string][]map[string]any
	mutex    sync.Mutex
	front    func(http.ResponseWriter, *http.Request, http.Handler)
}

// New gives a server that the caller starts, with or without TLS.
func New(t testing.TB) *Server {
	t.Helper()
	git, err := exec.LookPath("git")
	s := &Server{t: t, Dir: t.TempDir(), charts: map[string][]map[string]any{}, registry: registry.New(registry.Logger(log.New(io.Discard, "", 0)))}
	s.must(err)
	routes := http.NewServeMux()
	routes.Handle("/v2/", s.registry)
	routes.Handle("/helm/", http.FileServer(http.Dir(s.Dir)))
	routes.Handle("/git/", &cgi.Handler{Path: git, Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + s.Dir, "GIT_HTTP_EXPORT_ALL=1"}, Stderr: io.Discard})
	s.Server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.Requests.Add(1)
		s.mutex.Lock()
		front := s.front
		s.mutex.Unlock()
		if front == nil {
			routes.ServeHTTP(w, r)
		} else {
			front(w, r, routes)
		}
	}))
	s.Config.ErrorLog = log.New(io.Discard, "", 0)
	t.Cleanup(s.Close)
	return s
}

// Start gives a running server without TLS.
func Start(t testing.TB) *Server {
	t.Helper()
	s := New(t)
	s.Start()
	return s
}

// Intercept puts a function in front of the server.
func (s *Server) Intercept(front func(w http.ResponseWriter, r *http.Request, next http.Handler)) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.front = front
}

// Registry gives the URL of the registry.
func (s *Server) Registry() string { return "oci://" + s.Listener.Addr().String() }

func (s *Server) must(err error) {
	if s.t.Helper(); err != nil {
		s.t.Fatal(err)
	}
}

// Write stores files below a folder of the server.
func (s *Server) Write(dir string, files Files) {
	for name, text := range files {
		path := filepath.Join(s.Dir, dir, name)
		s.must(os.MkdirAll(filepath.Dir(path), 0o700))
		s.must(os.WriteFile(path, []byte(text), 0o600))
	}
}

// Archive packs files below a prefix. A text that begins with "-> " is a symbolic link.
func Archive(prefix string, files Files) []byte {
	var packed bytes.Buffer
	compressor := gzip.NewWriter(&packed)
	archive := tar.NewWriter(compressor)
	// Writing to memory does not fail.
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if target, isLink := strings.CutPrefix(files[name], "-> "); isLink {
			_ = archive.WriteHeader(&tar.Header{Name: prefix + name, Typeflag: tar.TypeSymlink, Linkname: target})
			continue
		}
		_ = archive.WriteHeader(&tar.Header{Name: prefix + name, Mode: 0o644, Size: int64(len(files[name]))})
		_, _ = io.WriteString(archive, files[name])
	}
	_, _ = archive.Close(), compressor.Close()
	return packed.Bytes()
}

// Chart adds a Chart.yaml to files that have none.
func Chart(name, version string, files Files) Files {
	chart := Files{"Chart.yaml": fmt.Sprintf("{apiVersion: v2, name: %s, version: %s}\n", name, version)}
	maps.Copy(chart, files)
	return chart
}

// AddChart publishes a chart in the Helm repository, and in the registry under charts/.
func (s *Server) AddChart(name, version string, files Files) {
	packed, file := Archive(name+"/", Chart(name, version, files)), name+"-"+version+".tgz"
	s.charts[name] = append(s.charts[name], map[string]any{"name": name, "version": version, "urls": []string{file}, "digest": fmt.Sprintf("%x", sha256.Sum256(packed))})
	index, err := json.Marshal(map[string]any{"apiVersion": "v1", "entries": s.charts})
	s.must(err)
	s.Write("helm", Files{file: string(packed), "index.yaml": string(index)})
	s.push("charts/"+name, strings.ReplaceAll(version, "+", "_"), "application/vnd.cncf.helm.config.v1+json", "application/vnd.cncf.helm.chart.content.v1.tar+gzip", packed)
}

// AddArtifact publishes files as flux push artifact does, and gives the digest.
func (s *Server) AddArtifact(name, tag string, files Files) string {
	return s.push(name, tag, "application/vnd.cncf.flux.config.v1+json", "application/vnd.cncf.flux.content.v1.tar+gzip", Archive("", files))
}

func (s *Server) push(name, tag, configType, layerType string, layer []byte) string {
	send := func(method, path, mediaType string, body []byte) ocispec.Descriptor {
		described := content.NewDescriptorFromBytes(mediaType, body)
		request, answer := httptest.NewRequest(method, "/v2/"+name+path+"?digest="+described.Digest.String(), bytes.NewReader(body)), httptest.NewRecorder()
		request.Header.Set("Content-Type", mediaType)
		if s.registry.ServeHTTP(answer, request); answer.Code != http.StatusCreated {
			s.t.Fatalf("push: %d %s", answer.Code, answer.Body)
		}
		return described
	}
	manifest := ocispec.Manifest{
		MediaType: ocispec.MediaTypeImageManifest,
		Config:    send(http.MethodPost, "/blobs/uploads/", configType, []byte("{}")),
		Layers:    []ocispec.Descriptor{send(http.MethodPost, "/blobs/uploads/", layerType, layer)},
	}
	manifest.SchemaVersion = 2
	text, err := json.Marshal(manifest)
	s.must(err)
	return send(http.MethodPut, "/manifests/"+tag, manifest.MediaType, text).Digest.String()
}

// Commit adds files to the branch main of a repository, tags them, and gives the commit.
func (s *Server) Commit(repository, tag string, files Files) (commit string) {
	s.Write(filepath.Join("git", repository), files)
	for _, line := range []string{"init -q -b main", "add -A", "commit -q -m files", "tag -a -m release " + tag, "rev-parse HEAD"} {
		command := exec.CommandContext(s.t.Context(), "git", strings.Fields("-c user.name=test -c user.email=test@example.com "+line)...)
		command.Dir = filepath.Join(s.Dir, "git", repository)
		output, err := command.Output()
		s.must(err)
		commit = strings.TrimSpace(string(output))
	}
	return commit
}
