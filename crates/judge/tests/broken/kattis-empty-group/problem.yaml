name: A
