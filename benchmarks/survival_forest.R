library(randomForestSRC)
options(rf.cores = 2)

peer <- function(data) {
  fit <- rfsrc(Surv(time, event) ~ ., data.frame(data$y, data$x), ntree = 1000,
               perf.type = "none", seed = -1)
  list(scores = predict(fit, data.frame(data$new))$predicted)
}
