package fix

import (
	"cmp"
	"fmt"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/edit"
)

const (
	extensions = "extensions/v1beta1"
	appsBeta1  = "apps/v1beta1"
)

func moveWorkload(m *mending, workload *edit.Node) {
	spec := workload.Get("spec")
	spec.Remove("templateGeneration")
	if rollback := spec.Get("rollbackTo"); rollback != nil {
		// The server keeps the request in this annotation too, and the controller reads it there.
		revision := fmt.Sprint(cmp.Or(rollback.Get("revision").Value(), any(0)))
		workload.Ensure("metadata", "annotations").Set("deprecated.deployment.rollback.to", revision)
	}
	spec.Remove("rollbackTo")
	if m.partial {
		return
	}

	if labels := spec.Get("template", "metadata", "labels"); len(labels.Entries()) > 0 {
		if !m.selectorIsBuilt {
			spec.Default("selector", edit.Map("matchLabels", labels.Copy()))
		}
		if (m.from == extensions || m.from == appsBeta1) && len(workload.Get("metadata", "labels").Entries()) == 0 {
			workload.Get("metadata").Set("labels", labels.Copy())
		}
	}

	switch m.kind + " " + m.from {
	case "Deployment " + extensions:
		spec.Default("revisionHistoryLimit", unlimited)
		spec.Default("progressDeadlineSeconds", unlimited)
		if spec.Text("strategy", "type") != "Recreate" {
			rolling := spec.Ensure("strategy", "rollingUpdate")
			rolling.Default("maxSurge", 1)
			rolling.Default("maxUnavailable", 1)
		}
	case "Deployment " + appsBeta1:
		spec.Default("revisionHistoryLimit", 2)
	case "DaemonSet " + extensions, "StatefulSet " + appsBeta1:
		if spec.Text("updateStrategy", "type") == "" {
			spec.Ensure("updateStrategy").Set("type", "OnDelete")
		}
	}
}
