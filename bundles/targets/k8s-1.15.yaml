kubernetes: "1.15"
