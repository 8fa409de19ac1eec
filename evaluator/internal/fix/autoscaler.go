package fix

import (
	"github.com/crdpolicy/crdpolicy/evaluator/internal/edit"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
)

func moveAutoscaler(m *mending, autoscaler *edit.Node) {
	scaled := autoscaler.Get("spec", "scaleTargetRef")
	if api := m.target.APIs[scaled.Text("apiVersion")][scaled.Text("kind")]; api != nil && api.State != target.Served && api.Replacement != "" {
		scaled.Set("apiVersion", api.Replacement)
	}
	if m.from != "autoscaling/v2beta1" {
		return
	}

	const behavior = "autoscaling.alpha.kubernetes.io/behavior"
	if autoscaler.Get("metadata", "annotations", behavior) != nil {
		m.stop("%s ignores the annotation %s; move the object and write it as spec.behavior", m.to, behavior)
	}
	// The server discards the status, but kubectl would refuse metrics of the old shape in it.
	autoscaler.Get("status").Remove("currentMetrics")
	for _, metric := range autoscaler.Get("spec", "metrics").Items() {
		for _, key := range []string{"resource", "containerResource", "pods", "object", "external"} {
			moveMetric(metric.Get(key), key == "object")
		}
	}
}

func moveMetric(source *edit.Node, ofObject bool) {
	if ofObject && source.Get("describedObject") == nil {
		source.Move("target", "describedObject")
	}
	source.Move("metricName", "metric", "name")
	source.Move("selector", "metric", "selector")
	source.Move("metricSelector", "metric", "selector")

	// Where several are set, the first decides the type, as it does in the server's conversion.
	for _, goal := range []struct{ old, key, kind string }{
		{"targetAverageUtilization", "averageUtilization", "Utilization"},
		{"averageValue", "averageValue", "AverageValue"},
		{"targetValue", "value", "Value"},
		{"targetAverageValue", "averageValue", "AverageValue"},
	} {
		if source.Get(goal.old) != nil {
			source.Move(goal.old, "target", goal.key)
			source.Get("target").Default("type", goal.kind)
		}
		source.Remove(goal.old)
	}
}
