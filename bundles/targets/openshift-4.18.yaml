kubernetes: "1.31"
