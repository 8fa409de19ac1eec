kubernetes: "1.9"
