kubernetes: "1.23"
