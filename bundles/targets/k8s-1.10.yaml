kubernetes: "1.10"
