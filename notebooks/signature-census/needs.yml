discovery:
  most: 1
