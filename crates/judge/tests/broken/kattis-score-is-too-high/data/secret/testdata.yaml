range: 0 30
