kubernetes: "1.16"
