kubernetes: "1.19"
