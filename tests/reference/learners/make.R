# R's answers for the learners of the signature builder. Run from this folder: Rscript make.R
library(glmnet)
library(CoxBoost)

patients <- read.csv("../survival/patients.csv")
x <- as.matrix(patients[grep("^g[0-9]", names(patients))])
x <- scale(x) * sqrt(nrow(x) / (nrow(x) - 1))
time <- patients$os_months
event <- patients$os_event
penalties <- c(0.1, 0.03, 0.01)
answers <- list(penalties = penalties)
for (alpha in c(0, 0.5, 1)) {
  for (family in c("cox", "binomial")) {
    y <- if (family == "cox") survival::Surv(time, event) else event
    fit <- glmnet(x, y, family, alpha = alpha, lambda = penalties, standardize = FALSE,
                  thresh = 1e-14, cox.ties = "breslow")
    answers[[paste(family, alpha)]] <- unname(t(as.matrix(fit$beta)))
  }
}
# CoxBoost treats ties as Efron does, and we as Breslow does, so they are broken here.
boosted <- CoxBoost(time + seq_along(time) / 1000, event, x, stepno = 50, standardize = FALSE)
answers$boosting <- unname(coef(boosted))
jsonlite::write_json(answers, "answers.json", digits = 7)
