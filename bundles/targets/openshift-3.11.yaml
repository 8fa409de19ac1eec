kubernetes: "1.11"
