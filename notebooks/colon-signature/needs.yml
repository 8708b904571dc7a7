discovery:
  most: 1
  any:
    - group: {tumor: 10, normal: 10}
training:
  most: 1
  any:
    - group: {tumor: 5, normal: 5}
validation:
  any:
    - group: {tumor: 2, normal: 2}
    - stage: 20
    - os_event: {1: 10}
