kubernetes: "1.20"
