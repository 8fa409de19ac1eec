// Package request holds the one type that crosses the middle of the program: what an API server is asked.
package request

import (
	"cmp"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
)

// Operation is what a request does to its object.
type Operation string

// The operations.
const (
	Create Operation = "create"
	Update Operation = "update"
	Delete Operation = "delete"
	// Existing asks what the target makes of an object that is stored already, with all that a server has filled in.
	Existing Operation = "existing"
)

// Request is one object on its way to one target.
type Request struct {
	Operation Operation
	// Object is what is sent or, in a Delete, what is deleted. Old is what an Update finds stored, as it was written.
	Object, Old *manifest.Document
	Method      manifest.Method
	// MethodStated says that the user or the tree chose the Method. Otherwise it is only the tool's default.
	MethodStated bool
	Target       *target.Target
	// Cluster is empty outside a GitOps tree.
	Cluster string
	// Unchanged says that a diff leaves the object as it is, and asks only because something that it is judged by changes.
	Unchanged bool
	// Spare says that a Delete is of one copy of an object, while the tree keeps another.
	Spare bool
}

// ToCreate is the plain create of a document by `kubectl apply`.
func ToCreate(document *manifest.Document, on *target.Target) Request {
	return Request{Operation: Create, Object: document, Method: manifest.ClientSide, Target: on}
}

// New gives a request that is applied as the object's tool does, unless stated says otherwise. stated may be empty.
func New(operation Operation, document *manifest.Document, on *target.Target, stated manifest.Method) Request {
	r := Request{Operation: operation, Object: document, Target: on, Method: cmp.Or(document.Delivery.Method, stated)}
	if r.MethodStated = r.Method != ""; !r.MethodStated && document.Delivery.Tool == manifest.Helm {
		r.Method = manifest.ServerSide
	}
	if r.Method == "" || !on.Gates["ServerSideApply"] {
		r.Method = manifest.ClientSide
	}
	return r
}
