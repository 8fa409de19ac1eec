# METADATA
# description: The Job that an object is or schedules.
package lib.crdpolicy.jobs

import data.lib.crdpolicy.visit

# METADATA
# scope: document
# description: "[path, value] of a Job's spec, or of the one in a CronJob."
specs contains node if some node in visit.nodes["batch.JobSpec"]

specs contains node if some node in visit.nodes["batch.ScheduledJobSpec"]
