kubernetes: "1.25"
