kubernetes: "1.26"
