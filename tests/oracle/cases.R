# Writes the reference cases of the tests and the self-test: requests, with the values that R gives.
#
#     Rscript tests/oracle/cases.R > resources/reference/cases.json
#
# It needs afex, car, DescTools, effectsize, effsize, emmeans, jsonlite, MBESS, metafor, mvtnorm,
# PropCIs and pwr. The tests read only the output.
suppressMessages({library(effectsize); library(emmeans); library(afex)})
options(contrasts = c("contr.sum", "contr.poly"), warn = -1)
set.seed(20270102)

cases <- list()
add <- function(name, request, expect, tolerance = 1e-7) {
  cases[[length(cases) + 1]] <<- list(
    name = name, request = request, expect = lapply(expect, unname), tolerance = tolerance)
}
at <- function(where, ...) { x <- list(...); setNames(x, paste(where, names(x), sep = "/")) }
estimate <- function(path, x) { x <- unlist(x); at(path, value = x[1], low = x[2], high = x[3]) }
size <- function(key, x) estimate(paste0("effects/", key), x)
limits <- function(x, column = 1) c(x[[column]], x$CI_low, x$CI_high)
columns <- function(frame) list(columns = as.list(frame))
draw <- function(n, mean, sd, digits = 3) round(rnorm(n, mean, sd), digits)

# Two groups, pairs and one sample -----------------------------------------------------------------
for (n in list(c(9, 14), c(80, 55))) {
  x <- draw(n[1], 12, 3); y <- draw(n[2], 10, 1.5)
  request <- list(analysis = "effect", data = columns(list(x = x, y = y)), smallest_effect = 2.5)
  rank <- wilcox.test(x, y, conf.int = TRUE); cliff <- effsize::cliff.delta(x, y, use.unbiased = FALSE)
  add(paste("two groups: tests", n[1]), request, c(
    at("tests/mann_whitney", statistic = rank$statistic, p = rank$p.value),
    at("tests/welch", p = t.test(x, y)$p.value),
    at("tests/equivalence", p = max(t.test(x, y, mu = 2.5, alternative = "less")$p.value,
                                    t.test(x, y, mu = -2.5, alternative = "greater")$p.value)),
    at("effects/hodges_lehmann", value = median(outer(x, y, "-"))),
    size("cliffs_delta", c(cliff$estimate, cliff$conf.int))))
  # effectsize finds its limits with a minimiser, and wilcox.test with a coarse root finder.
  add(paste("two groups: intervals", n[1]), request, c(
    size("cohens_d", limits(cohens_d(x, y))), size("hedges_g", limits(hedges_g(x, y))),
    size("glass_delta", limits(glass_delta(x, y, adjust = FALSE))),
    size("point_biserial", limits(t_to_r(t.test(x, y, var.equal = TRUE)$statistic, sum(n) - 2))),
    size("overlap", limits(p_overlap(x, y))), size("u1", limits(cohens_u1(x, y))),
    size("u3", limits(cohens_u3(x, y))), size("superiority", limits(p_superiority(x, y))),
    at("effects/hodges_lehmann", low = rank$conf.int[1], high = rank$conf.int[2])), 1e-4)
}
x <- draw(16, 20, 4); y <- x - draw(16, 1, 2)
rank <- wilcox.test(x, y, paired = TRUE, conf.int = TRUE)
add("pairs", list(analysis = "effect", design = "paired", data = columns(list(x = x, y = y))), c(
  size("cohens_dz", limits(cohens_d(x - y))), size("hedges_gz", limits(hedges_g(x - y))),
  size("point_biserial", limits(t_to_r(t.test(x - y)$statistic, 15))),
  at("effects/rank_biserial", value = rank_biserial(x, y, paired = TRUE)[[1]]),
  size("hodges_lehmann", c(rank$estimate, rank$conf.int)),
  at("tests/wilcoxon", statistic = rank$statistic, p = rank$p.value)), 1e-5)
add("pairs from summaries", list(
  analysis = "effect", design = "paired", correlation = cor(x, y),
  summary = list(list(mean = mean(x), sem = sd(x) / 4, n = 16), list(mean = mean(y), sd = sd(y), n = 16))),
  c(estimate("effects/mean_difference", t.test(x - y)[c("estimate", "conf.int")]),
    at("tests/t", p = t.test(x - y)$p.value)))
tied <- round(x - 19)
add("one sample with ties and zeros", list(
  analysis = "effect", design = "one_sample", mu = 1, data = columns(list(x = tied))), c(
  at("tests/wilcoxon", p = wilcox.test(tied, mu = 1, exact = FALSE)$p.value),
  size("hedges_g", limits(hedges_g(tied, mu = 1)))), 1e-5)

published <- function(..., design = "independent") list(analysis = "effect", design = design, published = list(...))
add("published t", published(statistic = "t", value = 2.4, n = 45, first_n = 20),
    size("cohens_d", MBESS::ci.smd(ncp = 2.4, n.1 = 20, n.2 = 25)[c(2, 1, 3)]), 1e-6)
add("published p", published(statistic = "p", value = 0.03, n = 21, design = "paired"),
    at("effects/cohens_dz", value = qt(0.985, 20) / sqrt(21)))
add("published r", published(statistic = "r", value = cor(x, y), n = 16),
    size("correlation", cor.test(x, y)[c("estimate", "conf.int")]))
pvaf <- MBESS::ci.pvaf(5.2, 3, 56, 60)
add("published F", published(statistic = "f", value = 5.2, df = 3, n = 60), c(
  size("partial_eta_squared", c(F_to_eta2(5.2, 3, 56)[[1]], pvaf[c(1, 3)])),
  at("effects/partial_omega_squared", value = F_to_omega2(5.2, 3, 56)[[1]])), 1e-6)
add("published chi-square", published(statistic = "chi_square", value = 12.5, n = 90, rows = 3, columns = 4), c(
  at("effects/cramers_v", value = chisq_to_cramers_v(12.5, 90, 3, 4, adjust = FALSE)[[1]]),
  at("effects/corrected_v", value = chisq_to_cramers_v(12.5, 90, 3, 4)[[1]])))
add("conversion", list(analysis = "convert", measure = "odds_ratio", value = 2.5), c(
  at("effects/d", value = oddsratio_to_d(2.5)), at("effects/r", value = oddsratio_to_r(2.5)),
  at("effects/f", value = eta2_to_f(oddsratio_to_r(2.5)^2))))

# Counts -------------------------------------------------------------------------------------------
counts <- function(m, ...) list(analysis = "contingency", counts = m, ...)
m <- matrix(c(23, 9, 17, 31), 2)
newcombe <- DescTools::BinomDiffCI(23, 40, 9, 40, method = "score")
h <- 2 * asin(sqrt(DescTools::BinomCI(c(23, 9), 40, method = "wilson")))
add("2x2", counts(m), c(
  size("odds_ratio", DescTools::OddsRatio(m, conf.level = 0.95, method = "wald")),
  size("risk_ratio", c(23 / 9, PropCIs::riskscoreci(23, 40, 9, 40, 0.95)$conf.int)),
  size("risk_difference", newcombe), size("number_needed", 1 / newcombe[c(1, 3, 2)]),
  size("cohens_h", cohens_h(t(m))[[1]] + c(0, -sqrt((h[1, 1] - h[1, 2])^2 + (h[2, 3] - h[2, 1])^2),
                                           sqrt((h[1, 3] - h[1, 1])^2 + (h[2, 1] - h[2, 2])^2))),
  size("phi", limits(phi(m, adjust = FALSE, alternative = "two.sided"))),
  at("effects/corrected_v", value = cramers_v(m)[[1]]),
  estimate("proportions/#0/estimate", DescTools::BinomCI(23, 40, method = "wilson"))), 1e-5)
large <- matrix(c(5200, 4900, 14800, 15100), 2)
add("a large 2x2", counts(large), size("conditional_odds_ratio", fisher.test(large)[c("estimate", "conf.int")]), 1e-4)
for (shape in list(c(4, 4), c(2, 7), c(3, 5), c(5, 3))) {
  m <- matrix(rpois(prod(shape), 3) + (seq_len(prod(shape)) %% 4 == 0) * 3, shape[1])
  add(paste("Fisher", shape[1], shape[2]), counts(m), c(
    at("tests/fisher", p = fisher.test(m, workspace = 2e8)$p.value, exact = TRUE),
    at("effects/cohens_w", value = cohens_w(m)[[1]]), at("effects/corrected_v", value = cramers_v(m)[[1]]),
    at("residuals/#1", `#2` = chisq.test(m)$stdres[2, 3])))
}
trend <- prop.trend.test(c(4, 9, 11, 19), c(30, 32, 28, 35))
add("trend", counts(cbind(c(4, 9, 11, 19), c(26, 23, 17, 16)), ordered = TRUE),
    at("tests/trend", statistic = trend$statistic, p = trend$p.value))
peas <- c(28, 14, 7, 1); shares <- c(9, 3, 3, 1) / 16; fit <- chisq.test(peas, p = shares)
outcomes <- subset(expand.grid(0:50, 0:50, 0:50), Var1 + Var2 + Var3 <= 50)
chances <- apply(cbind(outcomes, 50 - rowSums(outcomes)), 1, dmultinom, prob = shares)
add("goodness of fit", counts(t(peas), expected = c(9, 3, 3, 1)), c(
  at("tests/chi_square", p = fit$p.value), at("residuals/#0", `#1` = fit$stdres[2]),
  at("tests/multinomial", p = sum(chances[chances <= dmultinom(peas, prob = shares) * (1 + 1e-7)])),
  at("effects/cohens_w", value = cohens_w(peas, p = shares)[[1]])))
m <- matrix(c(30, 5, 14, 21), 2); exact <- binom.test(14, 19)
add("paired counts", counts(m, paired = TRUE), c(
  at("tests/mcnemar", p = exact$p.value), size("odds_ratio", c(14 / 5, exact$conf.int / (1 - exact$conf.int))),
  size("risk_difference", c(9 / 70, PropCIs::scoreci.mp(5, 14, 70, 0.95)$conf.int))), 1e-5)
m <- matrix(c(20, 3, 6, 9, 15, 2, 4, 7, 12), 3)
add("symmetry", counts(m, paired = TRUE), at("tests/bowker", p = mcnemar.test(m)$p.value))
strata <- array(c(12, 5, 8, 16, 7, 9, 13, 20, 21, 6, 9, 11), c(2, 2, 3))
common <- function(measure) unlist(metafor::rma.mh(
  ai = strata[1, 1, ], bi = strata[1, 2, ], ci = strata[2, 1, ], di = strata[2, 2, ],
  measure = measure)[c("beta", "ci.lb", "ci.ub")])
mantel <- mantelhaen.test(strata, correct = FALSE)
add("strata", list(analysis = "contingency", strata = aperm(strata, c(3, 1, 2))), c(
  at("tests/mantel_haenszel", p = mantel$p.value), size("odds_ratio", mantel[c("estimate", "conf.int")]),
  size("risk_ratio", exp(common("RR"))), size("risk_difference", common("RD")),
  at("tests/homogeneity", p = DescTools::BreslowDayTest(strata, correct = TRUE)$p.value)))

# ANOVA --------------------------------------------------------------------------------------------
anova_of <- function(frame, ...) list(analysis = "anova", data = columns(frame), value = "y", ...)
rows_of <- function(path, found, names, p = TRUE, interval = TRUE) {
  found <- summary(found, infer = TRUE)
  do.call(c, lapply(seq_along(names), function(i) c(
    at(paste0(path, "/", names[i], "/difference"), value = found$estimate[i]),
    if (interval) at(paste0(path, "/", names[i], "/difference"), low = found$lower.CL[i], high = found$upper.CL[i]),
    if (p) at(paste0(path, "/", names[i]), p = found$p.value[i]))))
}
three <- function(f) paste0(f, c(1, 1, 2), " - ", f, c(2, 3, 3))

d <- data.frame(g = rep(c("g1", "g2", "g3"), c(7, 12, 9)))
d$y <- draw(28, c(10, 12, 15)[factor(d$g)], c(1, 2, 4)[factor(d$g)], 1)
fit <- aov(y ~ g, d); pvaf <- MBESS::ci.pvaf(summary(fit)[[1]]$F[1], 2, 25, 28)
add("one-way sizes", anova_of(d, between = I("g")), c(
  estimate("terms/g/eta_squared", c(eta_squared(fit)[[2]], pvaf[c(1, 3)])),
  at("terms/g/omega_squared", value = omega_squared(fit)[[2]]),
  at("terms/g/epsilon_squared", value = epsilon_squared(fit)[[2]]),
  at("terms/g/cohens_f", value = cohens_f(fit)[[2]]),
  at("effects/rank_epsilon_squared", value = rank_epsilon_squared(y ~ g, data = d, ci = NULL)[[1]]),
  at("tests/shapiro", p = shapiro.test(resid(fit))$p.value)), 1e-6)
n <- table(d$g); means <- tapply(d$y, d$g, mean); v <- tapply(d$y, d$g, var) / n
add("one-way from summaries", list(analysis = "anova", posthoc = "tukey", summary = lapply(1:3, function(i)
  list(name = names(n)[i], mean = means[[i]], sem = sqrt(v[[i]]), n = n[[i]]))), c(
  at("tests/welch", p = oneway.test(y ~ g, d)$p.value), at("terms/#0", p = summary(fit)[[1]]$Pr[1]),
  rows_of("pairs", pairs(emmeans(fit, "g")), three("g"))), 1e-4)
# Two comparisons make a bivariate t, which mvtnorm integrates exactly; a fractional df is mixed here.
dunnett_p <- function(t, df, r) 1 - integrate(Vectorize(function(u) {
  s <- sqrt(qchisq(u, df) / df)
  mvtnorm::pmvnorm(rep(-abs(t) * s, 2), rep(abs(t) * s, 2), corr = matrix(c(1, r, r, 1), 2))
}), 0, 1, rel.tol = 1e-9)$value
for (method in c("dunnett", "dunnett_welch")) {
  own <- if (method == "dunnett") sigma(fit)^2 / n else v
  r <- own[[2]] / sqrt((own[[1]] + own[[2]]) * (own[[3]] + own[[2]]))
  add(method, anova_of(d, between = I("g"), posthoc = method, control = "g2"), do.call(c, lapply(c(1, 3), function(i) {
    se <- sqrt(own[[i]] + own[[2]]); gap <- means[[i]] - means[[2]]
    df <- if (method == "dunnett") 25 else t.test(y ~ g, d[d$g %in% c("g2", names(n)[i]), ])$parameter
    critical <- uniroot(function(t) dunnett_p(t, df, r) - 0.05, c(1, 4), tol = 1e-9)$root
    at(paste0("pairs/g", i, " - g2"), p = dunnett_p(gap / se, df, r), `difference/high` = gap + critical * se)
  })), 1e-5)
}

d <- expand.grid(A = c("a1", "a2", "a3"), B = c("b1", "b2"), stringsAsFactors = FALSE)[rep(1:6, c(4, 6, 5, 7, 3, 5)), ]
d$age <- draw(30, 40, 8, 0); d$y <- draw(30, as.numeric(factor(d$A)) * (1 + (d$B == "b2")) + d$age / 10, 1.5, 2)
fit <- lm(y ~ A * B, d); table3 <- car::Anova(fit, type = 3); marginal <- summary(emmeans(fit, "A"))
add("factorial", anova_of(d, between = c("A", "B"), posthoc = "tukey", contrasts = list(
  list(name = "ends", weights = list(a1 = 0.5, a3 = 0.5, a2 = -1)),
  list(name = "cells", weights = list(`a1, b1` = 1, `a3, b2` = -1)))), c(
  estimate("families/#0/means/a2/mean", marginal[2, c("emmean", "lower.CL", "upper.CL")]),
  rows_of("pairs", pairs(emmeans(fit, "A")), three("a")), rows_of("pairs", pairs(emmeans(fit, "B")), "b1 - b2"),
  estimate("pairs/a1 - a3/standardized",
           summary(eff_size(emmeans(fit, "A"), sigma(fit), 24))[2, c("effect.size", "lower.CL", "upper.CL")]),
  rows_of("contrasts", contrast(emmeans(fit, c("A", "B")), list(c(1, -2, 1, 1, -2, 1) / 4, c(1, 0, 0, 0, 0, -1)),
                                adjust = "holm"), c("ends", "cells")),
  at("terms/A:B", `eta_squared/value` = eta_squared(table3, partial = FALSE)[[2]][3],
     `omega_squared/value` = omega_squared(table3, partial = FALSE)[[2]][3],
     `partial_omega_squared/value` = omega_squared(table3)[[2]][3]),
  at("tests/levene", p = car::leveneTest(y ~ A * B, d)$Pr[1])), 1e-4)
slices <- split(summary(pairs(emmeans(fit, ~ A | B)), infer = TRUE), rep(1:2, each = 3))
add("simple effects", anova_of(d, between = c("A", "B"), posthoc = "tukey", compare = "A", at = "B"), c(
  at("simple_effects/A | b2", p = joint_tests(fit, by = "B")$p.value[2]),
  at("pairs/a1 - a3 | b2", p = slices[[2]]$p.value[2], `difference/low` = slices[[2]]$lower.CL[2])), 1e-4)
fit <- lm(y ~ age + A + B, d)
add("covariate, main effects only", anova_of(d, between = c("A", "B"), covariates = I("age"), interactions = FALSE, posthoc = "tukey"), c(
  at("terms/A", p = car::Anova(fit, type = 3)["A", "Pr(>F)"]), rows_of("pairs", pairs(emmeans(fit, "A")), three("a")),
  estimate("families/#1/means/b1/mean", summary(emmeans(fit, "B"))[1, c("emmean", "lower.CL", "upper.CL")]),
  at("tests/shapiro", statistic = shapiro.test(resid(fit))$statistic)), 1e-4)

d <- expand.grid(time = c("t1", "t2", "t3"), id = paste0("s", 1:13), stringsAsFactors = FALSE)
d$arm <- rep(c("drug", "sham"), 3 * c(5, 8)); d$age <- rep(draw(13, 50, 9, 0), each = 3)
d$y <- draw(39, rep(rnorm(13), each = 3) + as.numeric(factor(d$time)) * (1 + (d$arm == "drug")), c(0.5, 1, 2), 2)
mixed <- function(...) anova_of(d, between = I("arm"), within = I("time"), subject = "id", ...)
for (type in 2:3) for (covariate in list(NULL, "age")) {
  fit <- aov_ez("id", "y", transform(d, age = age - mean(age), arm = factor(arm)), between = "arm", within = "time",
                covariate = covariate, type = type, factorize = FALSE)
  found <- anova(fit, correction = "none")
  add(paste("mixed, type", type, covariate), mixed(sums_of_squares = type, covariates = I(as.character(covariate))),
      do.call(c, lapply(rownames(found), function(term)
        at(paste0("terms/", term), f = found[term, "F"], `generalized_eta_squared/value` = found[term, "ges"]))))
}
fit <- aov_ez("id", "y", d, between = "arm", within = "time")
add("mixed: means and sphericity", mixed(posthoc = "tukey"), c(
  at("terms/time/sphericity", mauchly_p = summary(fit)$sphericity.tests[1, 2]),
  rows_of("pairs", pairs(emmeans(fit, "time"), adjust = "holm"), three("t")),
  rows_of("pairs", pairs(emmeans(fit, "arm")), "drug - sham")))
last <- d[d$time == "t3", ]; welch <- t.test(y ~ arm, last)
add("mixed: groups at one time", mixed(compare = "arm", at = "time"), c(
  at("simple_effects/arm | t3", p = t.test(y ~ arm, last, var.equal = TRUE)$p.value),
  at("pairs/drug - sham | t3", p = welch$p.value, `difference/low` = welch$conf.int[1])))
fit <- aov_ez("id", "y", d, within = "time")
add("repeated sizes", anova_of(d, within = I("time"), subject = "id"), c(
  at("terms/time", `omega_squared/value` = omega_squared(fit, partial = FALSE)[[2]],
     `partial_eta_squared/value` = eta_squared(fit)[[2]]),
  at("effects/kendalls_w", value = kendalls_w(y ~ time | id, data = d, ci = NULL)[[1]])))

# Power and scores ---------------------------------------------------------------------------------
plan <- function(design, ...) list(analysis = "power", design = design, ...)
add("power of an R-squared increase", plan("regression", predictors = 6, tested = 2, other_r_squared = 0.3, effect = 0.06, n = 90),
    list(power = pf(qf(0.95, 2, 83), 2, 83, 90 * 0.06 / 0.64, lower.tail = FALSE)))
add("power from means", plan("anova", means = c(10, 12, 15), sd = 5, n = 18),
    list(power = power.anova.test(3, 18, var(c(10, 12, 15)), 25)$power))
add("alpha for a power", plan("two_means", solve = "alpha", effect = 0.5, n = 40, power = 0.8),
    list(alpha = power.t.test(40, 0.5, sig.level = NULL, power = 0.8, strict = TRUE, tol = 1e-12)$sig.level))
add("drop-out and planned comparisons", plan("two_means", effect = 0.6, power = 0.9, comparisons = 3, dropout = 0.15), {
  n <- ceiling(pwr::pwr.t.test(d = 0.6, power = 0.9, sig.level = 0.05 / 3)$n); list(n = n, enrol = ceiling(n / 0.85)) })
add("non-inferiority", plan("non_inferiority", effect = 0.1, margin = 0.3, n = 70),
    list(power = power.t.test(70, 0.4, alternative = "one.sided")$power))
add("one proportion", plan("one_proportion", baseline = 0.3, proportion = 0.5, n = 43, alternative = "greater"),
    list(power = sum(dbinom(0:43, 43, 0.5)[sapply(0:43, function(x) binom.test(x, 43, 0.3, "greater")$p.value) <= 0.05])))
scores <- data.frame(A = draw(11, 0.8, 0.05, 5), B = draw(11, 0.76, 0.05, 5), C = draw(11, 0.7, 0.05, 5))
signed <- pairwise.wilcox.test(unlist(scores), rep(names(scores), each = 11), paired = TRUE)$p.value
ranks <- colMeans(t(apply(-scores, 1, rank)))
add("scores by data set", list(analysis = "scores", across = "datasets", data = columns(scores)), c(
  at("pairs/A - C", `wilcoxon/p` = signed["C", "A"],
     nemenyi_p = ptukey(abs(ranks[[1]] - ranks[[3]]) * sqrt(11), 3, Inf, lower.tail = FALSE)),
  at("tests/friedman", p = friedman.test(as.matrix(scores))$p.value)), 1e-6)

lines <- vapply(cases, function(case) as.character(jsonlite::toJSON(case, auto_unbox = TRUE, digits = NA)), "")
cat("[\n", paste(lines, collapse = ",\n"), "\n]\n", sep = "")
