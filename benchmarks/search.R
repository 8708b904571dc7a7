library(survival)
library(glmnet)
library(CoxBoost)
library(randomForestSRC)
library(gbm)
options(rf.cores = 1, mc.cores = 2)

cox <- function(x, y, ...) {
  coxph.fit(as.matrix(x), y, NULL, NULL, weights = NULL, method = "breslow", rownames = NULL,
            resid = FALSE, ...)
}
fit_cox <- function(x, y) cox(x, y, init = NULL, control = coxph.control())$coefficients
null_residual <- function(y) residuals(coxph(y ~ 1, ties = "breslow"))
largest <- function(x, y) max(abs(null_residual(y) %*% x)) / nrow(x)
best_first <- function(merit) order(-merit)[seq_len(sum(merit > 0))]
path <- function(x, y, alpha, lambda, ...) {
  fit <- glmnet(x, y, "cox", alpha = alpha, lambda = lambda, standardize = FALSE,
                cox.ties = "breslow", ...)
  as.matrix(fit$beta)
}
boost <- function(x, y) CoxBoost(y[, 1], y[, 2], x, stepno = 100, standardize = FALSE)
forest <- function(x, y, trees, ...) {
  rfsrc(Surv(time, status) ~ ., data.frame(as.matrix(y), x), ntree = trees, perf.type = "none", ...)
}
on_components <- function(x, y, new, axes) {
  sapply(1:3, function(k) new %*% axes[, 1:k, drop = FALSE] %*% fit_cox(x %*% axes[, 1:k], y))
}

selectors <- list(
  univariate = function(x, y) seq_len(ncol(x)),
  lasso = function(x, y) {
    beta <- path(x, y, 1, largest(x, y) * exp(seq(log(0.9), log(0.03), length = 25)), dfmax = 20)
    size <- abs(beta[, ncol(beta)])
    best_first(rowSums(beta != 0) * (size > 0) + size / (1 + size))
  },
  stability = function(x, y) best_first(rowSums(replicate(30, {
    rows <- sample(nrow(x), nrow(x) / 2)
    beta <- path(x[rows, ], y[rows], 1, largest(x[rows, ], y[rows]) * c(0.7, 0.5, 0.35))
    beta[, min(3, which(colSums(beta != 0) >= 20))] != 0
  }))),
  boosting = function(x, y) best_first(abs(coef(boost(x, y)))),
  forest = function(x, y) {  # Counting splits is the cheapest importance that it offers.
    best_first(forest(x, y, 200, var.used = "all.trees", forest = FALSE)$var.used)
  },
  stepwise = function(x, y) {
    chosen <- beta <- c()
    while (length(chosen) < 20) {
      rest <- setdiff(seq_len(ncol(x)), chosen)
      once <- coxph.control(iter.max = 0)
      chi2 <- sapply(rest, function(j) cox(x[, c(chosen, j)], y, init = c(beta, 0), control = once)$score)
      if (length(chosen) && max(chi2) < 2) break
      chosen <- c(chosen, rest[which.max(chi2)])
      beta <- fit_cox(x[, chosen], y)
    }
    chosen
  }
)

learners <- list(
  ridge = function(x, y, new) new %*% path(x, y, 0, c(1, 0.1, 0.01)),
  lasso = function(x, y, new) new %*% path(x, y, 1, largest(x, y) * c(0.5, 0.25, 0.1)),
  elastic_net = function(x, y, new) new %*% path(x, y, 0.5, 2 * largest(x, y) * c(0.5, 0.25, 0.1)),
  boosting = function(x, y, new) new %*% t(coef(boost(x, y), at.step = c(15, 40, 100))),
  boosted_trees = function(x, y, new) {
    fit <- gbm.fit(x, y, distribution = "coxph", n.trees = 40, interaction.depth = 3,
                   shrinkage = 0.15, verbose = FALSE, keep.data = FALSE)
    predict(fit, new, n.trees = c(15, 40))
  },
  forest = function(x, y, new) predict(forest(x, y, 100), data.frame(new))$predicted,
  principal = function(x, y, new) on_components(x, y, new, eigen(crossprod(x), TRUE)$vectors),
  pls = function(x, y, new) {
    gram <- crossprod(x) / nrow(x)
    first <- crossprod(x, null_residual(y))
    on_components(x, y, new, qr.Q(qr(cbind(first, gram %*% first, gram %*% gram %*% first))))
  },
  svm = function(x, y, new) {
    pairs <- which(outer(y[, 1], y[, 1], "<") & y[, 2] == 1, arr.ind = TRUE)
    pairs <- pairs[sample(nrow(pairs), 10 * nrow(x), replace = TRUE), ]
    d <- x[pairs[, 1], ] - x[pairs[, 2], ]
    sapply(c(3, 0.3), function(penalty) {
      beta <- rep(0, ncol(x))
      for (step in 1:50) {
        inside <- d[d %*% beta < 1, ]
        before <- beta
        beta <- solve(crossprod(inside) + diag(penalty * nrow(d), ncol(x)), colSums(inside))
        if (max(abs(beta - before)) < 1e-3) break
      }
      new %*% beta
    })
  },
  signed_mean = function(x, y, new) new %*% sign(crossprod(x, null_residual(y)))
)

peer <- function(data) {
  set.seed(0)
  y <- Surv(data$y[, "time"], data$y[, "event"])
  residual <- null_residual(y)
  score_test <- function(x) drop((residual %*% x)^2 / (residual^2 %*% x^2))
  centred <- scale(data$x, scale = FALSE)
  straight <- head(best_first(score_test(centred)), 100)
  bent <- head(setdiff(best_first(score_test(scale(abs(centred), scale = FALSE))), straight), 20)
  x <- scale(data$x[, c(straight, bent)])
  new <- scale(data$new[, colnames(x)], attr(x, "scaled:center"), attr(x, "scaled:scale"))

  rankings <- parallel::mclapply(selectors, function(selector) selector(x, y), mc.preschedule = FALSE)
  cut <- function(ranking) lapply(c(5, 10, 20), function(size) sort(head(ranking, size)))
  choices <- c(do.call(c, lapply(rankings, cut)), list(seq_len(ncol(x))))
  distinct <- rev(unique(choices))  # The largest first, so that the cores end together.
  scores <- parallel::mclapply(distinct, mc.preschedule = FALSE, function(genes) {
    do.call(cbind, lapply(learners, function(learner) as.matrix(learner(x[, genes], y, new[, genes]))))
  })
  list(scores = do.call(cbind, scores[match(choices, distinct)]))
}
