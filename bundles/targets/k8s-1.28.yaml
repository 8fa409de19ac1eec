kubernetes: "1.28"
