kubernetes: "1.33"
