suppressMessages(library(pROC))

peer <- function(data) {
  set.seed(0)
  curve <- roc(unname(data$y), unname(data$score), levels = 0:1, direction = "<")
  ends <- ci.auc(curve, method = "bootstrap", boot.n = 1000, boot.stratified = FALSE,
                 progress = "none")
  list(auc = as.numeric(curve$auc), interval = ends[c(1, 3)])
}
