package remote

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
	"helm.sh/helm/v4/pkg/helmpath"
	"oras.land/oras-go/v2"
	"oras.land/oras-go/v2/content"
	"oras.land/oras-go/v2/content/oci"
	"oras.land/oras-go/v2/errdef"
	"oras.land/oras-go/v2/registry"
	orasremote "oras.land/oras-go/v2/registry/remote"
	"oras.land/oras-go/v2/registry/remote/auth"
	"oras.land/oras-go/v2/registry/remote/credentials"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
)

const (
	chartLayer  = "application/vnd.cncf.helm.chart.content.v1.tar+gzip"
	chartConfig = "application/vnd.cncf.helm.config.v1+json"
	mostTags    = 200_000
)

// ociRepository is one in a registry, or an OCI layout on the disk.
type ociRepository interface {
	oras.ReadOnlyTarget
	registry.TagLister
}

func (s *Store) artifact(ctx context.Context, l location) (entry, error) {
	if l.folder != "" && !exists(filepath.Join(l.folder, ocispec.ImageLayoutFile)) {
		l.Version = cmp.Or(l.Version, strings.TrimPrefix(l.Ref, "latest"))
		if chart, err := s.chartInFolder(ctx, l); err == nil || errors.Is(err, render.ErrNoSuchVersion) {
			return chart, err
		}
		return inPlace(l.folder)
	}
	if l.folder != "" {
		layout, err := oci.NewFromFS(ctx, os.DirFS(l.folder))
		if err != nil {
			return entry{}, err
		}
		return s.pull(ctx, layout, l)
	}
	// A registry's mirror under http or https is a Helm repository if it has an index, and else a registry.
	if asChart := l; l.isMirrored && strings.HasPrefix(l.URL, "http") {
		asChart.URL, asChart.Chart = path.Split(l.URL)
		if _, err := s.indexOf(ctx, asChart); err == nil {
			asChart.Version = cmp.Or(l.Version, strings.TrimPrefix(l.Ref, "latest"))
			return s.chart(ctx, asChart)
		}
	}
	repository, err := s.inRegistry(l)
	if err != nil {
		return entry{}, err
	}
	e, err := s.pull(ctx, repository, l)
	// Docker and Flux take a registry on this machine without TLS, too.
	if host := (&url.URL{Host: repository.Reference.Registry}).Hostname(); errors.Is(err, http.ErrSchemeMismatch) && (l.Insecure || isLoopback(host)) {
		repository.PlainHTTP, repository.Client = true, &auth.Client{Client: s.web().client(nil), Cache: auth.NewCache()}
		return s.pull(ctx, repository, l)
	}
	return e, err
}

func (s *Store) inRegistry(l location) (*orasremote.Repository, error) {
	scheme, name, _ := strings.Cut(withoutUser(l.URL), "://")
	repository, err := orasremote.NewRepository(strings.TrimSuffix(name, "/"))
	if err != nil || scheme != "oci" && !l.isMirrored {
		return nil, errors.New("its URL is not of the form oci://registry/repository")
	}
	client := &auth.Client{Client: s.web().client(nil), Cache: auth.NewCache()}
	if repository.Client, repository.PlainHTTP = client, scheme == "http"; repository.PlainHTTP {
		return repository, nil
	}
	client.Credential = registryLogin
	if own := s.web().loginFor(l.URL); own != nil {
		client.Credential = auth.StaticCredential(repository.Reference.Registry, auth.Credential{Username: own.Username, Password: own.Password})
	}
	return repository, nil
}

// registryLogin gives what helm registry login or docker login has stored for a host.
func registryLogin(ctx context.Context, host string) (auth.Credential, error) {
	helm, helmErr := credentials.NewStore(cmp.Or(os.Getenv("HELM_REGISTRY_CONFIG"), helmpath.ConfigPath("registry", "config.json")), credentials.StoreOptions{})
	docker, dockerErr := credentials.NewStoreFromDocker(credentials.StoreOptions{})
	if helmErr != nil || dockerErr != nil {
		return auth.EmptyCredential, errors.New("the file with the logins of Helm or Docker cannot be read")
	}
	// A helper that fails leaves what is public within reach. Its words are not shown, since they may hold the secret.
	login, _ := credentials.Credential(credentials.NewStoreWithFallbacks(helm, docker))(ctx, host)
	return login, nil
}

func (s *Store) pull(ctx context.Context, repository ociRepository, l location) (e entry, err error) {
	reference, err := referenceOf(ctx, repository, l)
	if err != nil {
		return e, err
	}
	_, text, err := oras.FetchBytes(ctx, repository, reference, oras.DefaultFetchBytesOptions)
	if errors.Is(err, errdef.ErrNotFound) {
		// Some registries say the same of what this user may not see.
		tags, failure := tagsOf(ctx, repository, "")
		if failure != nil {
			return e, failure
		}
		_, absence := pick(tags, reference)
		if absence == nil || !isExact(reference) {
			absence = errNoVersion
		}
		return e, absence
	} else if err != nil {
		return e, err
	}
	var manifest ocispec.Manifest
	if err := json.Unmarshal(text, &manifest); err != nil {
		return e, fmt.Errorf("its manifest is damaged: %w", err)
	}
	layer, err := layerOf(manifest, l)
	if err != nil {
		return e, err
	}
	archive, err := content.FetchAll(ctx, repository, layer)
	if err != nil {
		return e, err
	}
	e.Tree, err = s.cache.add(func(t *tree) error {
		switch {
		case layer.MediaType == chartLayer || manifest.Config.MediaType == chartConfig:
			return t.unpackCompressed(bytes.NewReader(archive), withinChart)
		case layer.MediaType == ocispec.MediaTypeImageLayer:
			return t.unpack(bytes.NewReader(archive), asItIs)
		}
		return t.unpackCompressed(bytes.NewReader(archive), asItIs)
	})
	e.Version, e.Pinned = reference, strings.Contains(reference, ":") || isExact(strings.ReplaceAll(cmp.Or(l.Version, l.Ref), "_", "+"))
	return e, err
}

// referenceOf gives a tag or a digest. A tag cannot hold the "+" of a version, so Helm writes "_".
func referenceOf(ctx context.Context, repository ociRepository, l location) (string, error) {
	switch _, digest, isDigest := strings.Cut(l.Version, "sha256:"); {
	case l.Digest != "":
		return l.Digest, nil
	case isDigest:
		return "sha256:" + digest, nil
	case l.Kind == render.OCIArtifact && l.Version == "":
		return strings.ReplaceAll(cmp.Or(l.Ref, "latest"), "+", "_"), nil
	case l.Kind == render.HelmChart && isExact(l.Version):
		return strings.ReplaceAll(l.Version, "+", "_"), nil
	}
	tags, err := tagsOf(ctx, repository, l.TagFilter)
	if err != nil {
		return "", err
	}
	version, err := pick(tags, l.Version)
	return strings.ReplaceAll(version, "+", "_"), err
}

func tagsOf(ctx context.Context, repository ociRepository, filter string) (tags []string, _ error) {
	pattern, err := regexp.Compile(filter)
	if err != nil {
		return nil, missingError("the filter of its tags does not parse")
	}
	seen := 0
	err = repository.Tags(ctx, "", func(page []string) error {
		if seen += max(len(page), 100); seen > mostTags {
			return fmt.Errorf("it has more than %d tags", mostTags)
		}
		for _, tag := range page {
			if pattern.MatchString(tag) {
				tags = append(tags, strings.ReplaceAll(tag, "_", "+"))
			}
		}
		return nil
	})
	if errors.Is(err, io.EOF) {
		err = errors.New("its list of tags is empty or cut")
	}
	return tags, err
}

// layerOf gives the layer of the media type that is asked for, or else the chart, or else the first.
func layerOf(manifest ocispec.Manifest, l location) (ocispec.Descriptor, error) {
	at := slices.IndexFunc(manifest.Layers, func(layer ocispec.Descriptor) bool { return layer.MediaType == cmp.Or(l.MediaType, chartLayer) })
	switch {
	case at < 0 && l.MediaType != "":
		return ocispec.Descriptor{}, missingError("the artifact has no layer of the type " + l.MediaType)
	case len(manifest.Layers) == 0:
		return ocispec.Descriptor{}, errors.New("the artifact has no layers")
	case manifest.Layers[max(at, 0)].Size > maxDownload:
		return ocispec.Descriptor{}, errLargeDownload()
	}
	return manifest.Layers[max(at, 0)], nil
}
