# How many patients an outcome needs depends on the outcome, so the audit itself checks that.
discovery:
  most: 1
training:
  most: 1
