package target

import (
	"archive/tar"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/workspace"
	"github.com/crdpolicy/crdpolicy/internal/history"
	"github.com/crdpolicy/crdpolicy/internal/openapi"
)

// maxBundleSize bounds a bundle once unpacked. The CRDs of the largest clusters take a few hundred megabytes.
const maxBundleSize = 512 << 20

// readBundle takes the cluster's facts from a built bundle. All else is cut anew, so that old bundles get later corrections.
func (c *catalog) readBundle(file string) (subject, error) {
	stored, err := readStoredTarget(file)
	if err != nil {
		return subject{}, fmt.Errorf("bundle %s: %w", file, err)
	}
	s, err := c.subjectOf(stored)
	if err != nil {
		return subject{}, fmt.Errorf("bundle %s is damaged: %w", file, err)
	}
	if s.kubernetes.release > c.newest() {
		s.notices = append(s.notices, fmt.Sprintf(
			"%s is Kubernetes %s: its APIs and fields are the cluster's own, and the other checks are those of %s, the newest that this crdpolicy knows",
			s.name, s.kubernetes.release, c.newest()))
	}
	return s, nil
}

func readStoredTarget(file string) (*Target, error) {
	data, err := readBundleData(file)
	if err != nil {
		return nil, err
	}
	var wrapped struct {
		Crdpolicy struct {
			Target *Target `json:"target"`
		} `json:"crdpolicy"`
	}
	// A value of another type does not stop the decoder, so the format of a later layout is still read.
	err = json.Unmarshal(data, &wrapped)
	stored := wrapped.Crdpolicy.Target
	switch {
	case stored != nil && stored.Format > FormatVersion:
		return nil, fmt.Errorf("it has format %d, and this crdpolicy reads format %d; upgrade crdpolicy", stored.Format, FormatVersion)
	case err != nil:
		return nil, fmt.Errorf("data.json: %w", err)
	case stored == nil || stored.Format < 1:
		return nil, errors.New("it holds no crdpolicy target; make one with crdpolicy bundle build")
	}
	return stored, nil
}

func readBundleData(file string) ([]byte, error) {
	packed, err := workspace.Disk().Open(file)
	if err != nil {
		return nil, errors.Unwrap(err) // the caller names the file
	}
	defer packed.Close()
	unpacked, err := gzip.NewReader(packed)
	if err != nil {
		return nil, fmt.Errorf("not a tar.gz file: %w", err)
	}
	archive := tar.NewReader(io.LimitReader(unpacked, maxBundleSize))
	for total := int64(0); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil, errors.New("it has no data.json; make one with crdpolicy bundle build")
		}
		if err != nil {
			return nil, fmt.Errorf("not a whole tar.gz file: %w", err)
		}
		if header.Size > maxBundleSize-total {
			return nil, fmt.Errorf("it unpacks to more than the limit of %d MiB", maxBundleSize>>20)
		}
		total += header.Size
		if path.Join("/", header.Name) == "/data.json" {
			data, err := io.ReadAll(archive)
			if err != nil {
				return nil, fmt.Errorf("not a whole tar.gz file: %w", err)
			}
			return data, nil
		}
	}
}

func (c *catalog) subjectOf(stored *Target) (subject, error) {
	release, err := history.ParseRelease(stored.Release)
	if err != nil {
		return subject{}, err
	}
	s := subject{name: stored.Name, vendor: stored.Vendor, kubernetes: version{release: release}, crds: stored.CRDs, admission: stored.Admission, notices: stored.Notices}
	if stored.Patch != nil {
		s.kubernetes.patch, s.kubernetes.exact = *stored.Patch, true
	}
	if stored.ClientVersion != "" {
		if s.client, err = parseVersion(stored.ClientVersion); err != nil {
			return subject{}, err
		}
	}
	if err := c.setOpenShift(&s, stored.OpenShift); err != nil {
		return subject{}, err
	}

	// The file lists the gates that are on, so any other that the release can switch is off.
	s.gates = map[string]bool{}
	for gate, timeline := range c.gates.Gates {
		if stage := timeline.At(release); stage.Stage != "" && !stage.Locked {
			s.gates[gate] = false
		}
	}
	maps.Copy(s.gates, stored.Gates)

	if s.types, err = bareTypes(stored.Types); err != nil {
		return subject{}, err
	}
	s.served = map[openapi.Kind]openapi.Resource{}
	for apiVersion, kinds := range stored.APIs {
		for kind, api := range kinds {
			if api == nil || api.State != Served {
				continue
			}
			if api.Type != "" && s.types[api.Type] == nil {
				return subject{}, fmt.Errorf("it lacks the type %q", api.Type)
			}
			s.served[openapi.Kind{APIVersion: apiVersion, Kind: kind}] = openapi.Resource{Type: api.Type, Plural: api.Plural, Namespaced: api.Namespaced}
		}
	}
	if s.name == "" || len(s.served) == 0 {
		return subject{}, errors.New("it has no name, or serves no API")
	}
	return s, nil
}

var (
	collectionShapes = map[string]string{"": "", List: openapi.ListOf, Map: openapi.MapOf, MapOfLists: openapi.MapOfListsOf}
	leafTypes        = [...]string{String, Boolean, Int32, Int64, Number, Bytes, Quantity, IntOrString, Time, Any, Schema}
)

// bareTypes strips types of all that tables added, copies for a context included.
func bareTypes(types map[string]*Type) (openapi.Types, error) {
	bare := openapi.Types{}
	for key, t := range types {
		if t == nil {
			return nil, fmt.Errorf("the type %q is null", key)
		}
		shapes := make(map[string]openapi.Shape, len(t.Fields))
		for name, field := range t.Fields {
			if field == nil || (types[field.Type] == nil && !slices.Contains(leafTypes[:], field.Type)) {
				return nil, fmt.Errorf("it lacks the type of %q in %q", name, key)
			}
			collection, known := collectionShapes[field.In]
			if !known {
				return nil, fmt.Errorf("%q in %q is in an unknown collection", name, key)
			}
			element, _, _ := strings.Cut(field.Type, contextMark)
			shapes[name] = openapi.Shape(collection + element)
		}
		name, _, _ := strings.Cut(key, contextMark)
		if !openapi.Shape(name).IsStruct() {
			return nil, fmt.Errorf("%q is not the name of a type", key)
		}
		bare[name] = shapes
	}
	return bare, nil
}
