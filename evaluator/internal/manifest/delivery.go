package manifest

import "github.com/crdpolicy/crdpolicy/evaluator/result"

// Tool is what sends an object to its cluster.
type Tool string

// The tools. A HelmRelease and a Helmfile release are delivered by Helm; a chart under Argo CD is not.
const (
	Kubectl Tool = ""
	Helm    Tool = "helm"
	Flux    Tool = "flux"
	ArgoCD  Tool = "argocd"
)

// Method is a way to apply an object.
type Method string

// The methods.
const (
	ClientSide Method = "client"
	ServerSide Method = "server"
)

// Delivery says how an object reaches its cluster. Its renderer fills it in from the owner's settings; what the
// object's own annotations add is read when two sides are paired. The zero value is `kubectl apply`.
type Delivery struct {
	Tool Tool
	// Method is set where the tree decides it, as under Flux and Argo CD. Otherwise the user may, and then the tool's default holds.
	Method Method
	// Namespace is where the tool puts a namespaced object that names none, if that is known.
	Namespace string
	// Owner names what installs, upgrades and prunes the object as one of a set, alike on both sides of a change:
	// "release default/web", "Kustomization flux-system/apps", "Application argocd/web". It is empty for kubectl.
	Owner string

	// Upgrade says that the Owner exists already.
	Upgrade bool
	// InCRDs says that the object is in a chart's crds/ folder.
	InCRDs bool
	// CreateOnly says that the tool leaves an object that exists as it is, and InstallOnly that an upgrade does not even
	// create it. Helm does both with crds/.
	CreateOnly, InstallOnly bool
	// Replaces says that the tool deletes the object and makes it anew where it cannot be updated, as with Flux's force.
	Replaces bool
	// Puts says that the tool sends the whole object, as kubectl create and replace do.
	Puts bool
	// Example says that nothing applies the object but a user who is offered it.
	Example bool
	// Hook says that the tool makes the object anew on every run.
	Hook bool
	// Kept says that the object stays in the cluster when it leaves its Owner, and Orphaned when the Owner leaves the tree.
	Kept, Orphaned bool
	// Adopts says that Helm takes over an object that exists and is not the release's.
	Adopts bool
	// Awaits, if set, reports whether another owner must have been applied before this one can be.
	Awaits func(owner string) bool
}

// KeepsCopy reports whether applying client-side stores the manifest in an annotation.
func (d Delivery) KeepsCopy() bool {
	return d.Tool != Helm && !d.Puts
}

// TakesFrom reports whether Helm would have to take over an object that was delivered otherwise. A release that is new
// where there was another is taken for the same one, moved.
func (d Delivery) TakesFrom(old Delivery) bool {
	return d.Tool == Helm && !d.Adopts && !d.Hook && !d.InCRDs && (d.Owner != old.Owner && (old.Tool != Helm || d.Upgrade) || old.InCRDs)
}

// Authorship says how far a live object is its author's own text.
type Authorship struct {
	// Origin says how the object was come by.
	Origin string
	// Stored says that the document is the server's copy, with all that the server filled in.
	Stored bool
	// VersionUnknown says that the API version is the server's choice.
	VersionUnknown bool
	// Only, if set, is the one path at or below which the document is real.
	Only string
	// Owner, if set, is the object whose controller made this one.
	Owner *result.Object
}
