library(ranger)

peer <- function(data) {
  known <- seq(1, nrow(data$x), 2)
  x <- data$x[known, ]
  new <- data$x[-known, ]
  y <- factor(data$y[known])
  importances <- proba <- 0
  for (seed in 1:20) {
    fit <- ranger(x = x, y = y, num.trees = 100, probability = TRUE, min.node.size = 1,
                  importance = "impurity", oob.error = FALSE, num.threads = 2, seed = seed)
    importances <- importances + fit$variable.importance / sum(fit$variable.importance) / 20
    proba <- proba + predict(fit, new, num.threads = 2)$predictions[, levels(y)] / 20
  }
  list(importances = importances, proba = proba)
}
