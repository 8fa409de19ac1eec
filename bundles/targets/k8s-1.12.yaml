kubernetes: "1.12"
