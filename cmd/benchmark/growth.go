package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
)

// shape writes an input whose size grows with a scale.
type shape struct {
	name  string
	write func(root string, scale int) error
}

func shapes() []shape {
	copies := func(differ bool) func(string, int) error {
		return func(root string, scale int) error {
			return errors.Join(each(root, 20*scale, "copies/c%d/crd.yaml", func(n int) string {
				if !differ {
					n = 0
				}
				return fmt.Sprintf(poolCRD, 1000+n)
			}), each(root, 100*scale, "pools/p%d.yaml", func(n int) string {
				return fmt.Sprintf("apiVersion: example.com/v1\nkind: Pool\nmetadata: {name: p%d}\nsize: %[1]d\n", n)
			}))
		}
	}
	const chart = "{apiVersion: v2, name: web, version: 1.0.0}\n"
	return []shape{
		{"200 copies of a CRD, 1,000 resources", copies(false)},
		{"the same with copies that differ", copies(true)},
		{"1,000 templates stopped by `required`", func(root string, scale int) error {
			return errors.Join(writeFile(filepath.Join(root, "Chart.yaml"), chart), each(root, 100*scale, "templates/t%d.yaml", func(n int) string {
				return fmt.Sprintf("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {{ required \"give it\" .Values.name%d }}\n", n)
			}))
		}},
		{"40 clusters", func(root string, scale int) error { return writeFleet(root, 4*scale, 5) }},
		{"500 releases", func(root string, scale int) error {
			return errors.Join(writeFleet(root, 1, 1), writeFile(filepath.Join(root, "chart/Chart.yaml"), chart),
				writeFile(filepath.Join(root, "chart/templates/a.yaml"), strings.ReplaceAll(render("deployment", 1), "app-1", "{{ .Release.Name }}")),
				each(root, 50*scale, "clusters/cluster0/r%d.yaml", func(n int) string { return fmt.Sprintf(release, n) }))
		}},
		{"200 admission policies, 1,000 objects", func(root string, scale int) error {
			return errors.Join(writeTree(root, madeUp(1000)), each(root, 20*scale, "policies/p%d.yaml", func(n int) string { return fmt.Sprintf(policy, n) }))
		}},
	}
}

const (
	poolCRD = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: pools.example.com}, spec: {
  group: example.com, scope: Namespaced, names: {plural: pools, kind: Pool}, versions: [{name: v1, served: true, storage: true,
  schema: {openAPIV3Schema: {type: object, properties: {size: {type: integer, maximum: %d}}}}}]}}
`
	release = `{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: r%d, namespace: flux-system},
  spec: {chart: {spec: {chart: chart, sourceRef: {kind: GitRepository, name: flux-system}}}}}
`
	policy = `{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {name: p%d}, spec: {
  matchConstraints: {resourceRules: [{apiGroups: [apps], apiVersions: [v1], operations: [CREATE], resources: [deployments]}]},
  validations: [{expression: "object.spec.replicas < 10 + %[1]d"}]}}
---
{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: p%[1]d},
  spec: {policyName: p%[1]d, validationActions: [Deny]}}
`
)

func each(root string, count int, name string, text func(n int) string) error {
	for n := range count {
		if err := writeFile(filepath.Join(root, fmt.Sprintf(name, n)), text(n)); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) growth() error {
	for i, s := range shapes() {
		var commands []command
		for _, scale := range []int{10, 1} {
			root := b.in(fmt.Sprintf("growth%d-%d", i, scale))
			if err := s.write(root, scale); err != nil {
				return err
			}
			commands = append(commands, command{args: []string{b.binary, "eval", "-b", "k8s-1.34", "."}, dir: root})
		}
		times, err := alternate(min(b.runs, 3), commands...)
		if err != nil {
			return err
		}
		printRow(s.name, times[0], "a tenth", times[1], "at most 11")
	}
	return nil
}
