kubernetes: "1.35"
