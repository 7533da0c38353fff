# Writes recorded/reference.json from R's wilcox.test and the coin package: Rscript reference.R
suppressMessages(library(coin))
set.seed(1)
list_of <- function(x) paste0("[", paste(format(x, digits = 17, trim = TRUE), collapse = ","), "]")
number <- function(x) format(x, digits = 17)

untied <- mapply(function(n, shift, alpha) {
  d <- round(rnorm(n, shift, 100), 4)
  w <- wilcox.test(d, exact = TRUE, conf.int = TRUE, conf.level = 1 - alpha)
  sprintf('{"differences":%s,"alpha":%s,"p":%s,"estimate":%s,"interval":%s}',
    list_of(d), alpha, number(w$p.value), number(unname(w$estimate)), list_of(w$conf.int))
}, c(6, 9, 12, 19, 28, 40, 100, 260), c(0, 300, 80, 0, 50, 100, 20, 10), c(.05, .004, .05, .01, .002, .003, .05, .05))

tied <- mapply(function(n, shift) {
  d <- round(rnorm(n, shift, 10) / 4) * 4
  w <- wilcoxsign_test(d ~ rep(0, n), distribution = "exact", zero.method = "Pratt")
  sprintf('{"differences":%s,"p":%s}', list_of(d), number(as.numeric(pvalue(w))))
}, c(8, 12, 20, 30, 40, 40), c(8, 0, 4, 2, 6, 0))

writeLines(sprintf('{"untied":[\n%s\n],"tied":[\n%s\n]}',
  paste(untied, collapse = ",\n"), paste(tied, collapse = ",\n")), "recorded/reference.json")
