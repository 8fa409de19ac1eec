kubernetes: "1.24"
