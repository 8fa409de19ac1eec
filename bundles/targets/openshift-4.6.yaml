kubernetes: "1.19"
gates: {APIPriorityAndFairness: true} # openshift/api, the feature set Default
