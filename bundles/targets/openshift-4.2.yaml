kubernetes: "1.14"
