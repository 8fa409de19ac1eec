kubernetes: "1.34"
