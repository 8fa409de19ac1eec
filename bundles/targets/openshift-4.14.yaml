kubernetes: "1.27"
