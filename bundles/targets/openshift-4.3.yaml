kubernetes: "1.16"
gates: {SCTPSupport: true} # openshift/api, the feature set Default
