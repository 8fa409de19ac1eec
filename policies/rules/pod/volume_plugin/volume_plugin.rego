# METADATA
# title: The settings of an in-tree volume do not fit together
# description: |
#   Azure disks, Fibre Channel, Flocker, iSCSI and FlexVolume each have fields that depend on one another.
# custom:
#   effect: rejected
#   triggers:
#   - core.AzureDiskVolumeSource
#   - core.FCVolumeSource
#   - core.FlockerVolumeSource
#   - core.ISCSIVolumeSource
#   - core.FlexVolumeSource.options
#   example:
#     target: k8s-1.34
#     diff: |2
#         apiVersion: v1
#         kind: Pod
#         metadata: {name: web}
#         spec:
#           containers: [{name: web, image: nginx}]
#           volumes:
#           - name: data
#             azureDisk:
#       +       kind: Managed
#               diskName: data
#               diskURI: /subscriptions/1/resourceGroups/web/providers/Microsoft.Compute/disks/data
package lib.crdpolicy.rules.pod.volume_plugin

import data.lib.crdpolicy.choice
import data.lib.crdpolicy.visit

findings contains finding if {
	some [path, disk] in visit.nodes["core.AzureDiskVolumeSource"]
	kind := object.get(disk, "kind", "Shared")
	prefix := {"Managed": "/subscriptions/", "Shared": "https://", "Dedicated": "https://"}[kind]
	disk.diskURI != ""
	not startswith(disk.diskURI, prefix)
	finding := {
		"path": array.concat(path, ["diskURI"]),
		"message": sprintf("the diskURI of a %s disk must start with %s", [kind, prefix]),
		"fix": "change the URI, or the kind",
	}
}

findings contains choice.finding(path, "the fc volume", choice.given(disk, options), options) if {
	some [path, disk] in visit.nodes["core.FCVolumeSource"]
	options := ["targetWWNs", "wwids"]
}

findings contains finding if {
	some [path, disk] in visit.nodes["core.FCVolumeSource"]
	disk.targetWWNs != []
	not object.get(disk, "lun", -1) in numbers.range(0, 255)
	finding := {"path": array.concat(path, ["lun"]), "message": "targetWWNs need a lun from 0 to 255", "fix": "set it"}
}

findings contains choice.finding(path, "the flocker volume", choice.given(dataset, options), options) if {
	some [path, dataset] in visit.nodes["core.FlockerVolumeSource"]
	options := ["datasetName", "datasetUUID"]
}

findings contains finding if {
	some [path, disk] in visit.nodes["core.ISCSIVolumeSource"]
	true in object.filter(disk, ["chapAuthDiscovery", "chapAuthSession"])
	not disk.secretRef
	finding := {"path": array.concat(path, ["secretRef"]), "message": "CHAP authentication needs a secretRef", "fix": "set it"}
}

findings contains finding if {
	some [path, volume] in visit.nodes["core.Volume"]
	volume.iscsi.initiatorName
	count(concat(":", [volume.name, volume.iscsi.targetPortal])) > 64
	finding := {
		"path": array.concat(path, ["name"]),
		"message": "with an initiatorName, the volume's name and targetPortal may have 63 characters together",
		"fix": "shorten the name",
	}
}

findings contains finding if {
	some [path, volume] in visit.nodes["core.FlexVolumeSource"]
	some key, _ in volume.options
	regex.match(`(?i)^([^/]*\.)?(kubernetes|k8s)\.io(/|$)`, key)
	finding := {
		"path": array.concat(path, ["options", key]),
		"message": "options in the domains kubernetes.io and k8s.io are reserved",
		"fix": "rename or remove the option",
	}
}
