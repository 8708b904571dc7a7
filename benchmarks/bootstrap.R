suppressMessages(library(riskRegression))

peer <- function(data) {
  score <- unname(data$score)
  y <- unname(data$y)
  auc <- function(rows) {
    Score(list(score[rows]), y ~ 1, data.frame(y = y[rows]), metrics = "auc",
          null.model = FALSE, se.fit = FALSE)$AUC$score$AUC
  }
  set.seed(0)
  draws <- replicate(1000, auc(sample(length(y), replace = TRUE)))
  list(auc = auc(seq_along(y)), interval = quantile(draws, c(0.025, 0.975)))
}
