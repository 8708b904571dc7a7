# Run in this folder: Rscript make.R. Simulates three cohorts, and stores what R makes of a formula.
suppressMessages({
  library(survival); library(riskRegression); library(prodlim); library(pROC); library(metafor)
  library(jsonlite)
})
set.seed(2)
cohort <- function(name, n, effect) {
  d <- data.frame(cohort = name, A = round(rnorm(n, 8), 1), B = round(rnorm(n, 6, 2), 1))
  d$age <- round(runif(n, 40, 85))
  d$grade <- sample(c("high", "low"), n, TRUE)
  risk <- effect * (0.5 * (d$A - 8) - 0.25 * (d$B - 6)) + 0.02 * (d$age - 60)
  relapse <- ceiling(rexp(n, exp(risk) / 45))
  lost <- ceiling(runif(n, 5, 110))
  d$rfs_months <- pmin(relapse, lost)
  d$rfs_event <- as.integer(relapse <= lost)
  d$response <- rbinom(n, 1, plogis(risk))
  d
}
all <- rbind(cohort("a", 150, 1.5), cohort("b", 70, 0.2), cohort("c", 60, 1))
write.csv(all, "patients.csv", row.names = FALSE, quote = FALSE)
all$score <- 0.5 * all$A - 0.25 * all$B - 2.5
all$sd <- ave(all$score, all$cohort, FUN = function(s) s / sqrt(mean((s - mean(s))^2)))
d <- all[all$cohort == "a", ]
y <- Surv(d$rfs_months, d$rfs_event)

each <- t(sapply(split(all, all$cohort), function(part) {
  coef(summary(coxph(Surv(rfs_months, rfs_event) ~ sd, part)))[c(1, 3)]
}))
pooled <- rma(each[, 1], sei = each[, 2], method = "DL")
areas <- Score(list(d$score), Hist(rfs_months, rfs_event) ~ 1, d, times = c(12, 36, 60),
               metrics = "auc", null.model = FALSE)$AUC$score
high <- d$score > 0.11
adjusted <- coxph(y ~ sd + age + grade, d)
curve <- roc(d$response, d$score, direction = "<", quiet = TRUE)
called <- plogis(d$score) >= 0.4
free <- summary(survfit(y[called] ~ 1), times = 36)$surv

write_json(list(
  pooled = c(exp(c(pooled$b, pooled$ci.lb, pooled$ci.ub)), pooled$I2 / 100),
  time_auc = cbind(areas$AUC, areas$lower, areas$upper),
  harrell = concordance(y ~ d$score, reverse = TRUE)$concordance,
  groups = c(summary(coxph(y ~ high))$conf.int[c(1, 3, 4)], survdiff(y ~ high)$pvalue),
  adjusted = unname(summary(adjusted)$conf.int[, c(1, 3, 4)]),
  added = anova(coxph(y ~ age + grade, d), adjusted)[2, 4],
  auc = as.numeric(ci.auc(curve))[c(2, 1, 3)],
  calls = unlist(coords(curve, 0.11, ret = c("sensitivity", "specificity")), use.names = FALSE),
  odds = unname(coef(summary(glm(response ~ sd + age + grade, binomial, d)))[-1, c(1, 4)]),
  benefit = mean(called) * (1 - free - free * 0.4 / 0.6)
), "answers.json", digits = 10, auto_unbox = TRUE)
