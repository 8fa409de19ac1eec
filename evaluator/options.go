// Package evaluator tells what a release of Kubernetes will do with manifests, without a cluster.
// It has one function for each command of crdpolicy, and a Checker for repeated use.
//
// Charts and kustomizations are built in a second process of the calling program, which this package takes over
// while it is initialised. Only so can a build that never ends be stopped.
package evaluator

import (
	"io"
	"time"
)

// Options says what to check, and against what. Each field is one flag of the command line.
type Options struct {
	// Targets are names such as "k8s-1.11", ranges such as "1.29..1.34", or paths of built bundles.
	Targets []string
	// Paths are files and folders. "-" is Stdin.
	Paths []string
	Stdin io.Reader

	// ClientVersion is that of kubectl, if not the target's.
	ClientVersion string
	// FeatureGates and RuntimeConfig are spelt as kube-apiserver's flags of those names.
	FeatureGates, RuntimeConfig string
	// CRDs are files, folders, captured bundles and URLs whose CRDs are used and not reported on.
	CRDs []string
	// Policies are folders of further rules.
	Policies []string
	// Values, Set and APIVersions are what Helm's flags of those names take.
	Values, Set, APIVersions []string
	// ReleaseName and Namespace are those of a chart that nothing in the tree installs.
	ReleaseName, Namespace string
	// Apply is "client" or "server", for the objects whose way to apply the tree does not decide.
	Apply string
	// Clusters picks some of those in a GitOps tree.
	Clusters []string
	// Fetch downloads what the tree refers to. Without it no connection is opened, and only the cache is read.
	Fetch bool
	// Cache is the cache's folder, if not CRDPOLICY_CACHE or the user's own.
	Cache string
	// BuildTimeout bounds the build of one chart or kustomization. It is 45 seconds unless set.
	BuildTimeout time.Duration
	// Changed says that Paths are the files of a commit: what uses them is checked, as from the repository's root.
	Changed bool

	// ConfigFile is the path of a .crdpolicy.yaml, such as FindConfig gives. It fills the options that are empty.
	ConfigFile string
	// Baseline is the path of a file of known findings, which UpdateBaseline writes anew. Only Eval reads From.
	Baseline       string
	UpdateBaseline bool
	// From is the target that an upgrade starts on. What is already so there is left out.
	From string

	// Progress, if set, is told how many objects are done.
	Progress func(objects int)
	// Building and Downloading, if set, are called for each build and each download, from any goroutine.
	Building    func()
	Downloading func(source string)
	// Profile, if set, is given the time spent in each rule when the run ends. The run is then slower.
	Profile func([]RuleTime)
}

// RuleTime is the time that a run spent in one rule, with the libraries that it calls.
type RuleTime struct {
	Rule string
	Runs int
	Time time.Duration
}
