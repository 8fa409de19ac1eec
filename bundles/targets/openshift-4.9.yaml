kubernetes: "1.22"
