package export

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/rego"
	"go.yaml.in/yaml/v3"
)

// reviewer runs exported templates in the linked OPA, with the capabilities of Gatekeeper's, on reviews that gator cannot make.
type reviewer struct {
	queries     map[string]rego.PreparedEvalQuery
	constraints []object[constraintSpec]
}

func newReviewer(t *testing.T, files []File) *reviewer {
	t.Helper()
	r := &reviewer{queries: map[string]rego.PreparedEvalQuery{}}
	capabilities := must(ast.LoadCapabilitiesVersion("v1.17.1"))(t)
	for _, file := range files {
		if strings.HasPrefix(file.Path, "constraints/") {
			r.constraints = append(r.constraints, read[constraintSpec](t, file))
			continue
		}
		spec := read[templateSpec](t, file).Spec
		source := spec.Targets[0].Code[0].Source
		options := []func(*rego.Rego){rego.Query("data." + templateEntry + ".violation[found]"), rego.Capabilities(capabilities)}
		for i, text := range append(source.Libs, source.Rego) {
			options = append(options, rego.Module(fmt.Sprintf("%s#%d", file.Path, i), text))
		}
		r.queries[spec.CRD.Spec.Names.Kind] = must(rego.New(options...).PrepareForEval(t.Context()))(t)
	}
	return r
}

func read[Spec any](t *testing.T, file File) (o object[Spec]) {
	t.Helper()
	if err := yaml.Unmarshal(file.Text, &o); err != nil {
		t.Fatal(err)
	}
	return o
}

// review gives "action: message" for each finding.
func (r *reviewer) review(t *testing.T, text string) (found []string) {
	t.Helper()
	review := decode(t, text)
	reviewed, _ := review["object"].(map[string]any)
	group, _, named := strings.Cut(fmt.Sprint(reviewed["apiVersion"]), "/")
	if !named {
		group = ""
	}
	review["kind"] = map[string]any{"group": group, "kind": reviewed["kind"]}
	for _, constraint := range r.constraints {
		if kinds := constraint.Spec.Match.Kinds[0].Kinds; kinds[0] != "*" && !slices.Contains(kinds, fmt.Sprint(reviewed["kind"])) {
			continue
		}
		given := constraint.Spec.Parameters
		input := map[string]any{"review": review, "parameters": map[string]any{"severity": given.Severity, "allowIgnore": given.AllowIgnore}}
		for _, answer := range must(r.queries[constraint.Kind].Eval(t.Context(), rego.EvalInput(input)))(t) {
			violation, _ := answer.Bindings["found"].(map[string]any)
			found = append(found, fmt.Sprintf("%s: %s", constraint.Spec.EnforcementAction, violation["msg"]))
		}
	}
	slices.Sort(found)
	return found
}

func (r *reviewer) expect(t *testing.T, review string, want ...string) {
	t.Helper()
	if got := r.review(t, review); !slices.EqualFunc(got, want, strings.HasPrefix) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// pod has a field of 1.33 in each container whose name starts with "new".
func pod(metadata string, containers ...string) string {
	for i, name := range containers {
		lifecycle := ""
		if strings.HasPrefix(name, "new") {
			lifecycle = ", lifecycle: {stopSignal: SIGINT}"
		}
		containers[i] = fmt.Sprintf("{name: %s, image: nginx%s}", name, lifecycle)
	}
	return fmt.Sprintf("{apiVersion: v1, kind: Pod, metadata: {name: web, %s}, spec: {containers: [%s]}}", metadata, strings.Join(containers, ", "))
}

func stopSignalIn(container int) string {
	return fmt.Sprintf("deny: field/unknown: spec.containers[%d].lifecycle.stopSignal: stopSignal arrives in 1.33", container)
}

func create(object string) string { return "{operation: CREATE, object: " + object + "}" }

func update(old, object string) string {
	return "{operation: UPDATE, oldObject: " + old + ", object: " + object + "}"
}

func audit(object string) string { return "{operation: '', object: " + object + "}" }

func writes(entries ...string) string {
	return "uid: a, managedFields: [" + strings.Join(entries, ", ") + "]"
}

func wrote(manager, apiVersion, year string) string {
	return fmt.Sprintf(`{manager: %s, apiVersion: %s, time: "%s-01-01T00:00:00Z", fieldsV1: {"f:spec": {}}}`, manager, apiVersion, year)
}

func autoscaler(metadata string) string {
	return `{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: web, ` + metadata + `},
		spec: {maxReplicas: 2, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}}`
}

func TestWhoIsBlamedAtAdmission(t *testing.T) {
	if testing.Short() {
		t.Skip("too slow for -short")
	}
	const (
		ownedByAController = "ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web, uid: a, controller: true}]"
		onlyOwned          = "ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web, uid: a}]"
		service            = "{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}], internalTrafficPolicy: %s}}"
		tooNew             = "deny: api/not-yet-served: apiVersion: "
	)
	by := func(user string) string {
		return "{operation: CREATE, userInfo: {username: '" + user + "'}, object: " + pod("", "new") + "}"
	}
	r := newReviewer(t, export(t, "k8s-1.20", GatekeeperOptions{}))
	for name, c := range map[string]struct {
		review string
		want   []string
	}{
		"a clean object":                  {create(pod("", "web")), nil},
		"a field that is too new":         {create(pod("", "new")), []string{stopSignalIn(0)}},
		"a kind that no family names":     {create("{apiVersion: example.com/v1, kind: Widget, metadata: {name: a, colour: red}}"), []string{"deny: field/unknown: metadata.colour"}},
		"a namesake of a built-in kind":   {create("{apiVersion: example.com/v1, kind: Service, metadata: {name: a}, spec: {colour: red}}"), nil},
		"a kind that the target lacks":    {create("{apiVersion: networking.k8s.io/v1, kind: ServiceCIDR, metadata: {name: a}}"), []string{tooNew}},
		"a version that the target lacks": {create(autoscaler("")), []string{tooNew}},
		"a warning": {
			create("{apiVersion: scheduling.k8s.io/v1beta1, kind: PriorityClass, metadata: {name: a}, value: 1}"),
			[]string{"warn: api/deprecated: apiVersion: "},
		},

		"the server's default":   {create(fmt.Sprintf(service, "Cluster")), nil},
		"another value":          {create(fmt.Sprintf(service, "Local")), []string{"deny: field/unknown: spec.internalTrafficPolicy"}},
		"the server's own notes": {create(pod("managedFields: [{subresource: status}]", "web")), nil},

		"a fault inside a field that a server may add": {
			create(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: as.example.com},
				spec: {group: example.com, scope: Cluster, names: {kind: A, plural: as}, versions: [{name: v1, served: true, storage: true,
				schema: {openAPIV3Schema: {type: object, x-kubernetes-validations: [{rule: "true"}]}}}]}}`),
			[]string{"deny: crd/dropped-keyword: spec.versions[0]."},
		},

		"a delete":                  {"{operation: DELETE, object: " + pod("", "new") + "}", nil},
		"a subresource":             {"{operation: UPDATE, subResource: resize, object: " + pod("", "new") + "}", nil},
		"an object on its way out":  {update(pod("", "web"), pod("deletionTimestamp: '2024-01-01T00:00:00Z'", "new")), nil},
		"a null deletionTimestamp":  {create(pod("deletionTimestamp: null", "new")), []string{stopSignalIn(0)}},
		"a controller's Pod":        {create(pod(ownedByAController, "new")), nil},
		"an owner, not controller":  {create(pod(onlyOwned, "new")), []string{stopSignalIn(0)}},
		"an operator's own object":  {create(autoscaler(ownedByAController)), []string{tooNew}},
		"the control plane's kind":  {create("{apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, metadata: {name: a}}"), nil},
		"a question to the server":  {create("{apiVersion: authentication.k8s.io/v1, kind: SelfSubjectReview, metadata: {}}"), nil},
		"a built-in controller":     {by("system:serviceaccount:kube-system:statefulset-controller"), nil},
		"a kubelet":                 {by("system:node:worker-1"), nil},
		"a deployer in kube-system": {by("system:serviceaccount:kube-system:deployer"), []string{stopSignalIn(0)}},
		"a borrowed manager's name": {create(pod(writes(wrote("kubelet", "v1", "2024")), "new")), []string{stopSignalIn(0)}},
		"an ignore annotation":      {create(pod("annotations: {crdpolicy.io/ignore: field/unknown}", "new")), []string{stopSignalIn(0)}},

		"an update that brings a fault": {update(pod("", "web"), pod("", "new")), []string{stopSignalIn(0)}},
		"an old fault":                  {update(pod("finalizers: [a.io/b]", "new"), pod("", "new")), nil},
		"an old fault that moves":       {update(pod("", "new"), pod("", "web", "new")), nil},
		"a second fault like the first": {update(pod("", "new"), pod("", "new", "new2")), []string{stopSignalIn(1)}},

		"audit of an offender":         {audit(pod(writes(wrote("kubectl", "v1", "2024")), "new")), []string{stopSignalIn(0)}},
		"audit of the control plane's": {audit(pod(writes(wrote("kubelet", "v1", "2024")), "new")), nil},
		"audit of a converted object":  {audit(autoscaler(writes(wrote("helm", "autoscaling/v1", "2024")))), nil},
		"audit with no record":         {audit(autoscaler("uid: a")), nil},
		"audit of the newest write": {
			audit(autoscaler(writes(wrote("argo", "autoscaling/v2", "2024"), wrote("helm", "autoscaling/v1", "2020")))), []string{tooNew},
		},
		"audit of the author's version": {
			audit("{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, value: 1, metadata: {name: a, " + writes(wrote("helm", "scheduling.k8s.io/v1beta1", "2020")) + "}}"),
			[]string{"warn: api/deprecated: apiVersion: scheduling.k8s.io/v1beta1"},
		},
	} {
		t.Run(name, func(t *testing.T) { r.expect(t, strings.ReplaceAll(c.review, "\t", " "), c.want...) })
	}

	t.Run("an ignore annotation that is allowed", func(t *testing.T) {
		for i := range r.constraints {
			r.constraints[i].Spec.Parameters.AllowIgnore = true
		}
		r.expect(t, create(pod("annotations: {crdpolicy.io/ignore: field/unknown}", "new")))
		r.expect(t, create(pod("annotations: {crdpolicy.io/ignore: api/removed}", "new")), stopSignalIn(0))
	})
}
