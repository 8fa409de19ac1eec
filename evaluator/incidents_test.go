package evaluator_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/crdpolicy/crdpolicy/evaluator"
)

// The failures that the project began with. Warnings that an API is deprecated are left out.
func TestIncidents(t *testing.T) {
	const (
		rootType = "crd/status-root-schema rejected error 24"
		plural   = "client/guessed-plural client "
		status   = "client/status-fields client error 17"
	)
	for _, c := range []struct {
		file, targets, client string
		want                  []string
		says                  string
	}{
		{file: "status-root-type", targets: "k8s-1.11", want: []string{rootType}, says: "type is allowed from 1.12"},
		{file: "status-root-type", targets: "openshift-3.11", want: []string{rootType}, says: "3.11.188"},
		{file: "status-root-type", targets: "k8s-1.12..k8s-1.21,openshift-3.11.188"},
		{file: "status-root-type", targets: "k8s-1.22", want: []string{"api/removed rejected error 1"}, says: "apiextensions.k8s.io/v1"},

		{file: "nginx-plural", targets: "k8s-1.11.2", want: []string{plural + "error 11"}, says: `"nginxs"`},
		{file: "nginx-plural", targets: "k8s-1.11", want: []string{plural + "warning 11"}, says: "1.11.0 to 1.11.2"},
		{file: "nginx-plural", targets: "k8s-1.10", want: []string{plural + "warning 11", "field/gated-off dropped error 13"}, says: `"nginxs"`},
		{file: "nginx-plural", targets: "k8s-1.11.3,k8s-1.12,openshift-3.11"},
		{file: "nginx-plural", targets: "k8s-1.15", client: "1.11.2", want: []string{plural + "error 11"}, says: "kubectl 1.11.2"},
		{file: "nginx-plural", targets: "openshift-3.11", client: "1.11.2", want: []string{plural + "error 11"}, says: "kubectl 1.11.2"},

		{file: "status-conditions-null", targets: "k8s-1.9", want: []string{status}, says: "conditions"},
		{file: "status-conditions-null", targets: "k8s-1.15", want: []string{status}, says: "conditions"},
		{file: "status-conditions-null", targets: "k8s-1.16"},

		{file: "controller-two-versions", targets: "k8s-1.16", want: []string{"controller/two-versions hazard warning 13"}},
		{file: "role-two-versions", targets: "k8s-1.16", want: []string{"api/two-versions hazard warning 10"}},
		{file: "controller-disjoint", targets: "k8s-1.16"},

		{file: "modern-generated", targets: "k8s-1.15", want: []string{"api/not-yet-served rejected error 1"}, says: "1.16"},
		{file: "modern-generated", targets: "k8s-1.16,k8s-1.34"},
	} {
		t.Run(c.file+" on "+c.targets+" "+c.client, func(t *testing.T) {
			t.Parallel()
			report, err := evaluator.Eval(context.Background(), evaluator.Options{
				Targets: strings.Split(c.targets, ","), ClientVersion: c.client, Paths: []string{"../testdata/incidents/" + c.file + ".yaml"},
			})
			if err != nil {
				t.Fatal(err)
			}
			var got []string
			for _, v := range report.Violations {
				if v.Rule != "api/deprecated" {
					got = append(got, fmt.Sprintf("%s %s %s %d", v.Rule, v.Effect, v.Severity, v.Line))
				}
			}
			if diff := cmp.Diff(c.want, got); diff != "" {
				t.Fatal(diff)
			}
			if text := fmt.Sprint(report.Violations); !strings.Contains(text, c.says) {
				t.Errorf("%q is not in %s", c.says, text)
			}
		})
	}
}
