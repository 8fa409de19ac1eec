kubernetes: "1.21"
