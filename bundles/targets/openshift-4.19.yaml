kubernetes: "1.32"
