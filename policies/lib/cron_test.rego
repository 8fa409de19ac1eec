package lib.crdpolicy.cron_test

import data.lib.crdpolicy.cron

test_valid if {
	every schedule in [
		"* * * * *", " 0  0 ? * ? ", "5/10 0-23/2 1,15, JAN-mar sun-sat", "+5 08 31 2 *",
		"*/90 * * * *", "*-5 * * * *", "@daily", "@every 1h30m",
	] {
		not cron.fault(schedule)
	}
}

test_invalid if {
	every schedule in [
		"0 0 * *", "0 0 0 * * *", "60 * * * *", "0 0 0 * *", "0 0 L * *", "0 0 * * 7", "0 0 * * MON-SUN", "0 0 * * monday",
		"*/0 * * * *", "*/2/2 * * * *", "1-2-3 * * * *", "-1 * * * *", "@reboot", "@Daily", "@daily ", "@every 1d",
	] {
		cron.fault(schedule)
	}
}

test_names_the_field if cron.fault("0 24 * * *") == `the hour "24" is not a value or rising range from 0 to 23`
