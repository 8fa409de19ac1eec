package export

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"k8s.io/client-go/rest"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/internal/testcluster"
)

// BenchmarkReview times one call of the real controller's webhook, with every Constraint of one target installed.
func BenchmarkReview(b *testing.B) {
	g := startGuarded(b, testcluster.Options{}, 0)
	g.install(b, export(b, "k8s-1.21", GatekeeperOptions{}))
	client := must(rest.HTTPClientFor(&rest.Config{TLSClientConfig: rest.TLSClientConfig{CAData: g.CA}}))(b)

	deployment := string(manifest.Parse("", 1, must(os.ReadFile(filepath.Join("testdata", "plain.yaml")))(b))[0].JSON())
	for _, subject := range []struct{ name, object, before, fault string }{
		{"Deployment", deployment, `"containers":`, `"hostUsers":false,`},
		{"CRD", largeCRD(b), `"properties":`, `"x-kubernetes-validations":[{"rule":"true"}],`},
	} {
		// The costliest review is of an update that keeps a fault: the old object must be judged too.
		faulty := strings.Replace(subject.object, subject.before, subject.fault+subject.before, 1)
		if admitted(b, client, g.admitURL, admissionReview(b, faulty, "null")) {
			b.Fatalf("the faulty %s is admitted", subject.name)
		}
		for _, c := range [][3]string{
			{"create", subject.object, "null"}, {"update", subject.object, subject.object}, {"update-with-old-fault", faulty, faulty},
		} {
			b.Run(subject.name+"/"+c[0], func(b *testing.B) {
				review, before := admissionReview(b, c[1], c[2]), cpuMilliseconds(g.LastSpawned())
				for b.Loop() {
					if !admitted(b, client, g.admitURL, review) {
						b.Fatal("denied")
					}
				}
				const webhookTimeoutSeconds = 3
				b.ReportMetric(100*b.Elapsed().Seconds()/float64(b.N)/webhookTimeoutSeconds, "%-of-timeout")
				b.ReportMetric(float64(len(c[1]))/1000, "kB")
				if spent := cpuMilliseconds(g.LastSpawned()) - before; spent > 0 {
					b.ReportMetric(spent/float64(b.N), "cpu-ms/op")
				}
			})
		}
	}
}

// cpuMilliseconds gives the time that a process has run, which a busy machine hardly stretches. It is 0 except on Linux.
func cpuMilliseconds(process int) (total float64) {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", process))
	if err != nil {
		return 0
	}
	const userTicks, systemTicks, tickMilliseconds = 13, 14, 10
	for _, field := range strings.Fields(string(stat))[userTicks : systemTicks+1] {
		ticks, _ := strconv.ParseFloat(field, 64)
		total += ticks * tickMilliseconds
	}
	return total
}

func admissionReview(b *testing.B, object, old string) string {
	head, operation := decode(b, object), "UPDATE"
	if old == "null" {
		operation = "CREATE"
	}
	group, version, _ := strings.Cut(fmt.Sprint(head["apiVersion"]), "/")
	return fmt.Sprintf(`{"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": {"uid": "1", "operation": %q,
		"kind": {"group": %q, "version": %q, "kind": %q}, "object": %s, "oldObject": %s}}`, operation, group, version, head["kind"], object, old)
}

func admitted(b *testing.B, client *http.Client, url, review string) bool {
	request := must(http.NewRequestWithContext(b.Context(), http.MethodPost, url, strings.NewReader(review)))(b)
	request.Header.Set("Content-Type", "application/json")
	response, err := client.Do(request)
	if err != nil {
		b.Fatal(err)
	}
	defer response.Body.Close()
	var answer struct{ Response struct{ Allowed bool } }
	if err := json.NewDecoder(response.Body).Decode(&answer); err != nil {
		b.Fatal(err)
	}
	return answer.Response.Allowed
}

// largeCRD has 500 kB in the shape of an operator's that embeds a PodSpec: about 2,000 schemas, most with a description.
func largeCRD(b *testing.B) string {
	description := strings.Repeat("What the field means, and when to set it. ", 6)
	var schemaOf func(depth int) map[string]any
	schemaOf = func(depth int) map[string]any {
		properties := map[string]any{
			"name":     map[string]any{"type": "string", "description": description, "pattern": "^[a-z]+$"},
			"mode":     map[string]any{"type": "string", "description": description, "enum": []string{"A", "B"}},
			"optional": map[string]any{"type": "boolean", "description": description},
			"port":     map[string]any{"type": "integer", "description": description, "format": "int32"},
			"keys":     map[string]any{"type": "array", "description": description, "items": map[string]any{"type": "string"}},
		}
		for i := range []int{0, 3, 3, 4, 5}[depth] {
			properties[fmt.Sprint("part", i)] = schemaOf(depth - 1)
		}
		return map[string]any{"type": "object", "description": description, "required": []string{"name"}, "properties": properties}
	}
	return fmt.Sprintf(`{"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "metadata": {"name": "widgets.example.com"},
		"spec": {"group": "example.com", "scope": "Namespaced", "names": {"kind": "Widget", "plural": "widgets"},
		"versions": [{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": %s}}]}}`, encode(b, schemaOf(4)))
}
