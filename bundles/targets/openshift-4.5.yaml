kubernetes: "1.18"
gates: {APIPriorityAndFairness: true, SCTPSupport: true} # openshift/api, the feature set Default
