kubernetes: "1.21"
gates: {DownwardAPIHugePages: true} # openshift/api, the feature set Default
