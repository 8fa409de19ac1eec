# gator verify deploy/gatekeeper/suite.yaml
apiVersion: test.gatekeeper.sh/v1alpha1
kind: Suite
tests:
- name: general-errors
  template: templates/k8s-1.37-general.yaml
  constraint: constraints/k8s-1.37-general-errors.yaml
  cases:
  - name: removed API
    object: samples/old-cronjob.yaml
    assertions:
    - violations: 1
    - message: '^api/removed: apiVersion: .*Fix: move the object to batch/v1$'
  - name: served API
    object: samples/deployment.yaml
    assertions:
    - violations: 0
- name: workloads-errors
  template: templates/k8s-1.37-workloads.yaml
  constraint: constraints/k8s-1.37-workloads-errors.yaml
  cases:
  - name: plain Deployment
    object: samples/deployment.yaml
    assertions:
    - violations: 0
  - name: misspelt field
    object: samples/misspelt-pod.yaml
    assertions:
    - violations: 1
    - message: '^field/unknown: spec.containers\[0\].imagePullPolicies: '
  - name: update that keeps a fault
    object: samples/misspelt-pod-update.yaml
    assertions:
    - violations: 0
  - name: a warning is no error
    object: samples/git-repo-pod.yaml
    assertions:
    - violations: 0
- name: workloads-warnings
  template: templates/k8s-1.37-workloads.yaml
  constraint: constraints/k8s-1.37-workloads-warnings.yaml
  cases:
  - name: deprecated field
    object: samples/git-repo-pod.yaml
    assertions:
    - violations: 1
    - message: '^field/deprecated: spec.volumes\[0\].gitRepo: '
  - name: plain Deployment
    object: samples/deployment.yaml
    assertions:
    - violations: 0
- name: network-errors
  template: templates/k8s-1.37-network.yaml
  constraint: constraints/k8s-1.37-network-errors.yaml
  cases:
  - name: misspelt value
    object: samples/service.yaml
    assertions:
    - violations: 1
    - message: '^field/unsupported-value: spec.type: '
- name: storage-errors
  template: templates/k8s-1.37-storage.yaml
  constraint: constraints/k8s-1.37-storage-errors.yaml
  cases:
  - name: no quantity
    object: samples/claim.yaml
    assertions:
    - violations: 1
    - message: '^field/wrong-type: spec.resources.requests.storage: '
- name: config-errors
  template: templates/k8s-1.37-config.yaml
  constraint: constraints/k8s-1.37-config-errors.yaml
  cases:
  - name: number for a string
    object: samples/config-map.yaml
    assertions:
    - violations: 1
    - message: '^field/wrong-type: data.port: '
- name: crds-errors
  template: templates/k8s-1.37-crds.yaml
  constraint: constraints/k8s-1.37-crds-errors.yaml
  cases:
  - name: field of v1beta1
    object: samples/crd.yaml
    assertions:
    - violations: 1
    - message: '^field/unknown: spec.subresources: '
