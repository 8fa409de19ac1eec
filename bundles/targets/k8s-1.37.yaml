kubernetes: "1.37"
