kubernetes: "1.34"
gates: {ImageVolume: true} # openshift/api, the feature set Default
