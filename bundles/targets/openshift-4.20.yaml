kubernetes: "1.33"
gates: {ImageVolume: true} # openshift/api, the feature set Default
