# METADATA
# description: Resource quantities, such as 500m or 1Gi.
package lib.crdpolicy.quantity

# METADATA
# description: The number that a quantity stands for. A null in a map of quantities is 0.
amount(value) := units.parse(value) if {
	is_string(value)
} else := value if {
	is_number(value)
} else := 0 if {
	value == null
} else := units.parse(replace(replace(trim_space(value), "u", "e-6"), "n", "e-9"))

# METADATA
# description: The quantity in thousandths, rounded up as the server stores a container's resources.
thousandths(value) := ceil(amount(value) * 1000)

# METADATA
# description: The quantity as it was written, for a message.
text(value) := "0" if {
	value == null
} else := sprintf("%v", [value])
