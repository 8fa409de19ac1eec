kubernetes: "1.30"
