package kustomize

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/secret"
)

// localize points each remote reference at its fetched copy, and takes out what is not on this disk.
//
//nolint:staticcheck // Users still write the deprecated fields.
func (g *guard) localize(k *Kustomization) (err error) {
	spec := &k.spec
	lacks := func(reference *string) bool {
		if !isRemote(*reference) {
			return false
		}
		path, failure := g.fetched(*reference)
		if failure == nil {
			path, failure = filepath.Rel(k.Dir(), path)
		}
		switch shown := withoutCredentials(*reference); {
		case failure == nil:
			*reference = path
			return false
		case errors.Is(failure, render.ErrNoSuchVersion):
			err = g.blame(k, *reference, fmt.Errorf("%s: %w", shown, failure))
		case errors.Is(failure, render.ErrNotFetched):
			g.omit(k, *reference, shown+" is remote; crdpolicy fetch would get it")
		default:
			g.omit(k, *reference, shown+": "+failure.Error())
		}
		return true
	}
	for _, references := range []*[]string{&spec.Resources, &spec.Components, &spec.Crds, &spec.Configurations} {
		*references = without(*references, lacks)
	}
	for _, patches := range []*[]types.Patch{&spec.Patches, &spec.PatchesJson6902} {
		*patches = without(*patches, func(patch *types.Patch) bool { return lacks(&patch.Path) })
	}
	spec.PatchesStrategicMerge = without(spec.PatchesStrategicMerge, func(patch *types.PatchStrategicMerge) bool { return lacks((*string)(patch)) })
	spec.Replacements = without(spec.Replacements, func(r *types.ReplacementField) bool { return lacks(&r.Path) })
	if path := spec.OpenAPI["path"]; lacks(&path) {
		spec.OpenAPI = nil
	} else if path != "" {
		spec.OpenAPI["path"] = path
	}
	for i := range spec.ConfigMapGenerator {
		dropSources(&spec.ConfigMapGenerator[i].KvPairSources, lacks)
	}
	for i := range spec.SecretGenerator {
		// The files of secrets are kept out of repositories on purpose.
		dropSources(&spec.SecretGenerator[i].KvPairSources, func(reference *string) bool {
			if !lacks(reference) {
				if _, _, found := k.find(*reference); found {
					return false
				}
				g.omit(k, *reference, "the secret's file "+*reference+" is not here")
			}
			// A type would demand the keys that are now missing.
			spec.SecretGenerator[i].Type = ""
			return true
		})
	}
	return err
}

// without is slices.DeleteFunc with a test that may change the items which stay.
func without[T any](items []T, drop func(*T) bool) []T {
	var kept []T
	for _, item := range items {
		if !drop(&item) {
			kept = append(kept, item)
		}
	}
	return kept
}

func dropSources(sources *types.KvPairSources, drop func(reference *string) bool) {
	sources.EnvSources = without(sources.EnvSources, drop)
	sources.FileSources = without(sources.FileSources, func(source *string) bool {
		written := withoutKey(*source)
		reference := written
		isDropped := drop(&reference)
		if reference != written {
			*source = cmp.Or(strings.TrimSuffix(*source, written), path.Base(written)+"=") + reference
		}
		return isDropped
	})
}

func (g *guard) fetched(reference string) (string, error) {
	source, within := SourceOf(reference)
	top, err := g.host.Path(g.ctx, source)
	if err != nil {
		return "", err
	}
	top = g.host.Files.RealPath(top)
	g.folders = append(g.folders, top)
	return filepath.Join(top, filepath.FromSlash(path.Clean("/"+within))), nil
}

var scpAddress = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^([\w-]+@[^/:]+)[:/](.*)`) })

// SourceOf reads a remote reference as kustomize does: a file, or a git repository and a path within it.
func SourceOf(reference string) (source render.Source, within string) {
	address, query, _ := strings.Cut(strings.TrimPrefix(reference, "git::"), "?")
	parameters, _ := url.ParseQuery(query) // What does not parse names no revision.
	source = render.Source{Kind: render.GitRepository, Ref: cmp.Or(parameters.Get("ref"), parameters.Get("version"))}
	if parts := scpAddress().FindStringSubmatch(address); parts != nil {
		address = "ssh://" + parts[1] + "/" + parts[2]
	} else if !strings.Contains(address, "://") {
		address = "https://" + strings.Replace(address, ":", "/", 1)
	}
	scheme, rest, _ := strings.Cut(address, "://")
	repository, within, isSplit := strings.Cut(rest, "//")
	isFile := strings.HasPrefix(reference, "http") && path.Ext(rest) != "" && !strings.Contains(rest, ".git/") && path.Ext(rest) != ".git"
	switch steps := strings.Split(rest, "/"); {
	case isSplit:
	case isFile && source.Ref == "":
		return render.Source{Kind: render.File, URL: reference}, ""
	case strings.Contains(rest, ".git/"):
		repository, within, _ = strings.Cut(rest, ".git/")
		repository += ".git"
	default:
		// A repository is named by the host and two more steps, or in Azure by the one after _git.
		end := min(max(slices.Index(steps, "_git")+2, 3), len(steps))
		repository, within = strings.Join(steps[:end], "/"), strings.Join(steps[end:], "/")
	}
	source.URL = scheme + "://" + repository
	return source, within
}

// withoutCredentials keeps a token in a URL out of the report.
func withoutCredentials(reference string) string {
	if strings.Contains(reference, "://") {
		return secret.URLs(reference)
	}
	return reference[strings.LastIndexByte(reference, '@')+1:]
}
