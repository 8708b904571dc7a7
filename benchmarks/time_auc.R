suppressMessages({library(riskRegression); library(prodlim); library(survival)})

peer <- function(data) {
  found <- Score(list(unname(data$score)), Hist(os_months, os_event) ~ 1, as.data.frame(data$y),
                 times = c(12, 36, 60), metrics = "auc", null.model = FALSE)$AUC$score
  list(auc = found$AUC, interval = cbind(found$lower, found$upper))
}
