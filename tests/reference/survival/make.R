# Run in this folder: Rscript make.R. Simulates patients with tied times and stores R's answers.
suppressMessages({library(survival); library(glmnet); library(jsonlite)})
set.seed(1)
n <- 120
x <- matrix(round(rnorm(n * 12) + rnorm(n) / 2, 2), n, dimnames = list(NULL, paste0("g", 1:12)))
death <- ceiling(rexp(n, exp(0.8 * x[, 1] - 0.5 * x[, 2]) / 30))
lost <- ceiling(runif(n, 5, 90))
d <- data.frame(os_months = pmin(death, lost), os_event = as.integer(death <= lost),
                fold = rep(0:4, length.out = n), x)
write.csv(d, "patients.csv", row.names = FALSE)
y <- Surv(d$os_months, d$os_event)

fit <- coxph(y ~ g1 + g2 + g3, d)
three <- cut(d$g3, c(-Inf, -0.5, 0.5, Inf))
curve <- summary(survfit(y ~ 1, conf.type = "log-log"), times = c(6, 12, 24, 48))
# The survival package has no Gehan test, so this one sums survfit's own risk table.
high <- d$g2 > median(d$g2)
times <- sort(unique(d$os_months[d$os_event == 1]))
all <- summary(survfit(y ~ 1), times = times)
one <- summary(survfit(y[high] ~ 1), times = times, extend = TRUE)
share <- one$n.risk / all$n.risk
variance <- all$n.event * share * (1 - share) * (all$n.risk - all$n.event) / pmax(all$n.risk - 1, 1)
gehan <- sum(all$n.risk * (one$n.event - all$n.event * share))^2 / sum(all$n.risk^2 * variance)
p <- function(test) pchisq(test$chisq, length(test$n) - 1, lower.tail = FALSE)
path <- glmnet(x, y, family = "cox", thresh = 1e-14)$lambda
cv <- cv.glmnet(x, y, family = "cox", foldid = d$fold + 1, lambda = path, thresh = 1e-14)

write_json(list(
  screen = t(apply(x, 2, function(gene) coef(summary(coxph(y ~ gene)))[c(1, 3, 5)])),
  model = unname(coef(summary(fit))[, c(1, 3, 5)]),
  chi2 = unname(summary(fit)$logtest[1]),
  nested_p = anova(coxph(y ~ g1, d), fit)[2, 4],
  zph = unname(cox.zph(fit)$table),
  death_24 = 1 - c(summary(survfit(fit, newdata = d[1:5, ]), times = 24)$surv),
  curve = cbind(curve$surv, curve$lower, curve$upper),
  logrank = p(survdiff(y ~ three)), peto = p(survdiff(y ~ three, rho = 1)),
  stratified = p(survdiff(y ~ three + strata(d$fold))),
  gehan = pchisq(gehan, 1, lower.tail = FALSE),
  uno = concordance(y ~ round(g1), d, reverse = TRUE, timewt = "n/G2", ymax = 40)$concordance,
  penalties = path, deviance = cv$cvm, penalty = cv$lambda.min,
  lasso = as.numeric(coef(cv, s = "lambda.min"))
), "answers.json", digits = 12, auto_unbox = TRUE)
