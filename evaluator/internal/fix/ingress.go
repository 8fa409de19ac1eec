package fix

import (
	"strconv"
	"strings"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/edit"
)

func moveIngress(m *mending, ingress *edit.Node) {
	if versionOf(m.to) != "v1" {
		return
	}
	spec := ingress.Get("spec")
	spec.Move("backend", "defaultBackend")
	m.moveBackend(spec.Get("defaultBackend"))
	for _, rule := range spec.Get("rules").Items() {
		for _, path := range rule.Get("http", "paths").Items() {
			// A patch replaces the rules whole, so it needs the default as well.
			path.Default("pathType", "ImplementationSpecific")
			m.moveBackend(path.Get("backend"))
		}
	}
}

func (m *mending) moveBackend(backend *edit.Node) {
	backend.Move("serviceName", "service", "name")

	port, isText := backend.Get("servicePort").Value().(string)
	number, err := strconv.Atoi(port)
	switch {
	case !isText:
		backend.Move("servicePort", "service", "port", "number")
	case err == nil:
		// No port has a name of digits alone.
		backend.Set("servicePort", number)
		backend.Move("servicePort", "service", "port", "number")
	case strings.ContainsAny(port, "${<"):
		m.stop("%s tells a port's number from its name, and the placeholder %s could be either", m.to, port)
	default:
		backend.Move("servicePort", "service", "port", "name")
	}
}
