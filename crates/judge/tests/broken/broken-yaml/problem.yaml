name: A
limits: [1
