package main

import (
	"encoding/json"
	"fmt"
	"os"

	"github.com/crdpolicy/crdpolicy/internal/history"
)

// gateStage is one row of the table on Kubernetes' page of feature gates.
type gateStage struct {
	Stage   string          `json:"stage"`
	Default bool            `json:"default"`
	Locked  bool            `json:"locked"`
	From    history.Release `json:"from"`
	To      history.Release `json:"to"`
}

func replaceGates(bundles, path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var table map[string][]gateStage
	if err := json.Unmarshal(data, &table); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	timelines := map[string]history.Timeline[history.Stage]{}
	for name, stages := range table {
		if len(stages) == 0 {
			return fmt.Errorf("%s: gate %s has no stage", path, name)
		}
		timeline := history.Timeline[history.Stage]{}
		for _, s := range stages {
			timeline[s.From] = history.Stage{Stage: s.Stage, On: s.Default, Locked: s.Locked}
		}
		if last := stages[len(stages)-1]; last.To != 0 {
			timeline[last.To+1] = history.Stage{}
		}
		timelines[name] = timeline
	}
	var gates history.Gates
	return update(bundles, history.GatesFile, &gates, func() {
		gates.Credit = "Generated from the feature gate pages of kubernetes/website (CC BY 4.0) " +
			"and the feature lists of kubernetes/kubernetes (Apache-2.0), by The Kubernetes Authors."
		gates.Gates = timelines
	})
}
