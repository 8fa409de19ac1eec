kubernetes: "1.13"
