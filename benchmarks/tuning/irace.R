# Tunes with irace's defaults, once for each line "allowance instances seed" on standard input.
# The costs of runs come from the process at the other end of the pipe: see irace_peer.py.
suppressMessages(library(irace))
input <- file("stdin", "r")
parameters <- readParameters(commandArgs(TRUE)[1])

as_line <- function(configuration) {
  paste(vapply(configuration[parameters$names], as.character, ""), collapse = "\t")
}

run_round <- function(experiments, exec_target_runner, scenario, target_runner) {
  describe <- function(run) paste(run$instance, run$seed, as_line(run$configuration), sep = "\t")
  writeLines(c(paste("runs", length(experiments)), vapply(experiments, describe, "")))
  flush(stdout())
  lapply(as.numeric(readLines(input, length(experiments))), function(cost) list(cost = cost))
}

while (length(request <- readLines(input, 1))) {
  request <- as.integer(strsplit(request, " ")[[1]])
  elites <- irace(list(
    parameters = parameters, maxExperiments = request[1], instances = seq_len(request[2]) - 1,
    seed = request[3], targetRunnerParallel = run_round, logFile = "", quiet = TRUE
  ))
  writeLines(c("best 1", as_line(elites[1, ])))
  flush(stdout())
}
