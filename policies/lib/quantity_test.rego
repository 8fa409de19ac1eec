package lib.crdpolicy.quantity_test

import data.lib.crdpolicy.quantity

test_every_form if {
	every value, thousandths in {
		"500m": 500, ".5": 500, "+1": 1000, " 2 ": 2000, "1k": 1000000, "1Ki": 1024000,
		"2e3": 2000000, "1500u": 2, "1n": 1, 1.1: 1100, null: 0,
	} {
		quantity.thousandths(value) == thousandths
	}
}

test_binary_and_decimal_units_compare if quantity.amount("1Gi") > quantity.amount("1G")

test_text_is_as_written if [quantity.text("1Gi"), quantity.text(2), quantity.text(null)] == ["1Gi", "2", "0"]
