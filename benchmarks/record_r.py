"""Print R's answers to the problems in tests/recorded.py. Run: python -m benchmarks.record_r"""

from benchmarks.tools import run_r
from tests import recorded

DBARTS = """
fit <- dbarts::bart(X, c(y), new, ntree = 50, k = 2, numcut = 10, usequants = TRUE, nskip = 1000, ndpost = 20000,
                    keepevery = 10, nchain = 8, seed = 1, keeptrainfits = FALSE, verbose = FALSE)
cat(round(colMeans(pnorm(fit$yhat.test)), 3), sep = ", ")
"""
DELONG = 'cat(format(c(pROC::ci.auc(c(y), c(score), direction = "<", quiet = TRUE)), digits = 10), sep = ", ")'
LITTLE = 'cat(unlist(naniar::mcar_test(as.data.frame(frame))), sep = ", ")'
STEP = """
full <- glm(y ~ ., binomial("probit"), data.frame(X, y = c(y)))
cat(sub("X", "", names(coef(step(full, direction = "both", k = log(nrow(X)), trace = 0)))[-1]), sep = ", ")
"""

if __name__ == "__main__":
    X, y, new = recorded.bart_problem()
    print(f"DBARTS_MEANS = [{run_r(DBARTS, X=X, y=y, new=new)}]  # fmt: skip")
    y, score = recorded.roc_problem()
    print(f"PROC_LOW_AUC_HIGH = [{run_r(DELONG, y=y, score=score)}]")
    print(f"NANIAR_STATISTIC_DF_P_PATTERNS = [{run_r(LITTLE, frame=recorded.missing_problem())}]")
    steps = [f"[{run_r(STEP, X=X, y=y)}]" for X, y in map(recorded.probit_problem, range(6))]
    print(f"STEP_COLUMNS = [{', '.join(steps)}]")
