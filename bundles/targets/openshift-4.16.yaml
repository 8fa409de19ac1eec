kubernetes: "1.29"
