package cluster

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
)

func objectOf(t *testing.T, text string) object {
	t.Helper()
	o := &unstructured.Unstructured{}
	if err := yaml.Unmarshal([]byte(text), &o.Object); err != nil {
		t.Fatal(err)
	}
	return o
}

func TestTheAuthorIsTheNewestWriterOfContent(t *testing.T) {
	entry := func(manager, version, second, rest string) string {
		return fmt.Sprintf(`{manager: %s, apiVersion: a.io/%s, time: "2024-01-01T00:00:%sZ", %s}`, manager, version, second, rest)
	}
	const spec, labels = `fieldsV1: {"f:spec": {}}`, `fieldsV1: {"f:metadata": {"f:labels": {}}}`
	applied := entry("kubectl", "v1beta1", "10", `fieldsV1: {"f:metadata": {"f:annotations": {"f:`+lastAppliedAnnotation+`": {}}}}`)
	for _, c := range []struct{ name, other, want string }{
		{"a newer write", entry("argo", "v1", "20", spec), "argo"},
		{"an older write", entry("argo", "v1", "05", spec), "kubectl"},
		{"a newer version in the same second", entry("argo", "v1", "10", spec), "argo"},
		{"an applier that changed nothing", `{manager: argo, apiVersion: a.io/v1, ` + spec + `}`, "argo"},
		{"a new label", entry("kubectl-label", "v1", "20", labels), "kubectl"},
		{"a status before 1.22", entry("nginx", "v1", "20", `fieldsV1: {"f:status": {}}`), "kubectl"},
		{"a subresource", entry("keda", "v1", "20", "subresource: scale, "+spec), "kubectl"},
		{"the control plane", entry("kube-controller-manager", "v1", "20", spec), "kubectl"},
	} {
		o := objectOf(t, "metadata: {managedFields: ["+applied+", "+c.other+"]}")
		if got := (controlPlane{managers: []string{"kube-controller-manager"}}).author(o); got == nil || got.manager != c.want {
			t.Errorf("after %s the author is %+v, want %s", c.name, got, c.want)
		}
	}
}

func TestAnAnnotationOfAnotherObjectIsNoManifest(t *testing.T) {
	for annotation, want := range map[string]bool{
		`{"apiVersion": "v1", "kind": "Endpoints", "metadata": {"name": "web"}}`: true,
		`{"apiVersion": "v1", "kind": "Service", "metadata": {"name": "web"}}`:   false,
		`{"apiVersion": "v1", "kind": "Endpoints", "metadata": {"name": "db"}}`:  false,
		`[1]`: false, `null`: false, `{"kind":`: false,
	} {
		o := objectOf(t, "{kind: Endpoints, metadata: {name: web}}")
		o.SetAnnotations(map[string]string{lastAppliedAnnotation: annotation})
		if got := lastApplied(o) != nil; got != want {
			t.Errorf("%s: got %v", annotation, got)
		}
	}
}

func TestNoValueOfASecretIsSpooled(t *testing.T) {
	p := &page{}
	for _, text := range []string{
		`{kind: Secret, metadata: {annotations: {copy: hunter2}}, data: {tls.key: hunter2}, stringData: {a: hunter2, b: [hunter2]}}`,
		`{kind: Secret, data: hunter2}`,
	} {
		if err := p.add(objectOf(t, text), manifest.Authorship{}); err != nil {
			t.Fatal(err)
		}
	}
	if text, _ := json.Marshal(p); strings.Contains(string(text), "hunter2") || !strings.Contains(string(text), "tls.key") {
		t.Errorf("the page is %s", text)
	}
}

func TestARecordThatIsNoReleaseIsUnchecked(t *testing.T) {
	pack := func(content []byte) string {
		var packed bytes.Buffer
		w, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
		_, _ = w.Write(content)
		_ = w.Close()
		return base64.StdEncoding.EncodeToString(packed.Bytes())
	}
	for want, release := range map[string]string{
		"it is not packed":  "hunter2",
		"it is damaged":     pack([]byte(`{"manifest": "hunter2"}`))[:32],
		"more than 64 MiB":  pack(make([]byte, largestRelease+1)),
		"not hold the JSON": pack([]byte("hunter2")),
		"does not parse":    pack([]byte(`{"manifest": "data: [hunter2"}`)),
	} {
		record := objectOf(t, "{kind: ConfigMap, metadata: {namespace: shop, labels: {name: web}}}")
		record.Object["data"] = map[string]any{"release": release}
		p := &page{}
		if err := (&Scan{released: map[releasedObject]bool{}}).addRelease(p, record); err != nil || len(p.Unchecked) != 1 {
			t.Fatalf("%s: got %+v, %v", want, p, err)
		}
		if reason := p.Unchecked[0].Reason; !strings.Contains(reason, want) || !strings.Contains(reason, "shop/web") || strings.Contains(reason, "hunter2") {
			t.Errorf("got %q, want %q", reason, want)
		}
	}
}
