# METADATA
# description: The five-field cron syntax and its macros, as the server's parser (robfig/cron) reads them.
package lib.crdpolicy.cron

import data.lib.crdpolicy.words

# METADATA
# description: Why the server cannot parse the schedule. Undefined if it can.
fault(schedule) := _macro_fault(schedule) if startswith(schedule, "@")

fault(schedule) := _fields_fault(regex.find_n(`\S+`, schedule, -1)) if not startswith(schedule, "@")

_macros := ["@yearly", "@annually", "@monthly", "@weekly", "@daily", "@midnight", "@hourly"]

_macro_fault(schedule) := "@every takes a duration in h, m or s, such as 1h30m" if {
	startswith(schedule, "@every ")
	not regex.match(`^@every [-+]?(0|((\d+\.?\d*|\.\d+)(ns|us|µs|μs|ms|s|m|h))+)$`, schedule)
}

_macro_fault(schedule) := sprintf("the macros are %s and @every", [concat(", ", _macros)]) if {
	not startswith(schedule, "@every ")
	not schedule in _macros
}

_fields := [
	{"name": "minute", "first": 0, "last": 59, "names": []},
	{"name": "hour", "first": 0, "last": 23, "names": []},
	{"name": "day of the month", "first": 1, "last": 31, "names": []},
	{
		"name": "month", "first": 1, "last": 12,
		"names": ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"],
	},
	{"name": "day of the week", "first": 0, "last": 6, "names": ["sun", "mon", "tue", "wed", "thu", "fri", "sat"]},
]

_fields_fault(texts) := sprintf("it has %d fields, not the five of minute, hour, day, month and weekday", [count(texts)]) if {
	count(texts) != count(_fields)
} else := [sprintf("the %s %s is not a value or rising range from %d to %d", [field.name, words.quote(item), field.first, field.last]) |
	some index, text in texts
	text != "*"
	field := _fields[index]
	some item in split(text, ",")
	item != ""
	not _valid(item, field)
][0]

_valid(item, field) if {
	regex.match(`^[^/]*(/\+?0*[1-9]\d*)?$`, item)
	_valid_range(split(split(item, "/")[0], "-"), field)
}

_valid_range(ends, _) if ends[0] in {"*", "?"}

_valid_range(ends, field) if {
	count(ends) <= 2
	low := _number(ends[0], field)
	field.first <= low
	high := _number(ends[count(ends) - 1], field)
	low <= high
	high <= field.last
}

_number(text, field) := units.parse(text) if {
	regex.match(`^\+?\d+$`, text)
} else := [(field.first + index) | some index, name in field.names; name == lower(text)][0]
