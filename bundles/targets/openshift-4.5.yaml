kubernetes: "1.18"
