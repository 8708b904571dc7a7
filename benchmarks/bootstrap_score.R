suppressMessages(library(riskRegression))

peer <- function(data) {
  found <- Score(list(unname(data$score)), y ~ 1, data.frame(y = unname(data$y)),
                 metrics = "auc", null.model = FALSE)$AUC$score
  list(auc = found$AUC, interval = c(found$lower, found$upper))
}
