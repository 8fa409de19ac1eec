package cluster

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
	"net/url"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// largestRelease bounds a release once it is unpacked. Packed, it fits in a megabyte.
const largestRelease = 64 << 20

// deployedReleases selects the Secrets and ConfigMaps in which Helm 3 and 4 keep what is now installed.
func deployedReleases() url.Values {
	return url.Values{"labelSelector": {"owner=helm,status=deployed"}}
}

// release is what a scan needs of Helm's record. Its values and chart are never decoded.
type release struct {
	Manifest string `json:"manifest"`
	Hooks    []struct {
		Manifest string `json:"manifest"`
	} `json:"hooks"`
}

func isReleaseRecord(o object) bool {
	return o.GetAPIVersion() == "v1" && o.GetLabels()["owner"] == "helm" && strings.HasPrefix(o.GetName(), "sh.helm.release.")
}

// releaseOf names, as "namespace/name", the release that Helm says an object belongs to.
func releaseOf(o object) string {
	annotations := o.GetAnnotations()
	return annotations["meta.helm.sh/release-namespace"] + "/" + annotations["meta.helm.sh/release-name"]
}

// manifestsOf unpacks a release's record: gzip in base64, which a Secret wraps in base64 again.
// Its errors say nothing of the content, which holds secrets.
func manifestsOf(record object) ([]string, error) {
	text, _, _ := unstructured.NestedString(record.Object, "data", "release")
	packed := base64.NewDecoder(base64.StdEncoding, strings.NewReader(text))
	if record.GetKind() == "Secret" {
		packed = base64.NewDecoder(base64.StdEncoding, packed)
	}
	unpacked, err := gzip.NewReader(packed)
	if err != nil {
		return nil, errors.New("it is not packed as Helm packs a release")
	}
	var content bytes.Buffer
	if size, err := io.CopyN(&content, unpacked, largestRelease+1); size > largestRelease {
		return nil, errors.New("it unpacks to more than 64 MiB")
	} else if !errors.Is(err, io.EOF) {
		return nil, errors.New("it is damaged")
	}
	var r release
	if json.Unmarshal(content.Bytes(), &r) != nil {
		return nil, errors.New("it does not hold the JSON of a release")
	}
	manifests := []string{r.Manifest}
	for _, hook := range r.Hooks {
		manifests = append(manifests, hook.Manifest)
	}
	return manifests, nil
}
