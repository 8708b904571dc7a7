library(CoxBoost)

peer <- function(data) {
  fit <- CoxBoost(data$y[, "time"], data$y[, "event"], data$x, stepno = 500, standardize = FALSE)
  list(coef = coef(fit))
}
