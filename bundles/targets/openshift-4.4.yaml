kubernetes: "1.17"
gates: {SCTPSupport: true} # openshift/api, the feature set Default
