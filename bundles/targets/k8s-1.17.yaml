kubernetes: "1.17"
