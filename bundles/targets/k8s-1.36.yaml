kubernetes: "1.36"
