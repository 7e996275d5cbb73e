# Tunes with irace's defaults, once for each line "allowance instances seed cutoff penalty" on
# standard input. With a cutoff the allowance is in time, and irace caps its runs. The results of
# runs come from the process at the other end of the pipe: see irace_peer.py.
suppressMessages(library(irace))
input <- file("stdin", "r")
parameters <- readParameters("parameters.txt")

as_line <- function(configuration) {
  paste(vapply(as.list(configuration)[parameters$names], as.character, ""), collapse = "\t")
}

run_round <- function(experiments, exec_target_runner, scenario, target_runner) {
  describe <- function(run) {
    paste(run$instance, run$seed, min(run$bound, Inf, na.rm = TRUE), as_line(run$configuration), sep = "\t")
  }
  writeLines(c(paste("runs", length(experiments)), vapply(experiments, describe, "")))
  flush(stdout())
  result <- function(x) if (scenario$maxTime > 0) list(cost = x, time = x) else list(cost = x)
  lapply(as.numeric(readLines(input, length(experiments))), result)
}

while (length(request <- readLines(input, 1))) {
  request <- as.numeric(strsplit(request, " ")[[1]])
  scenario <- list(
    parameters = parameters, instances = seq_len(request[2]) - 1, seed = request[3],
    targetRunnerParallel = run_round, logFile = "", quiet = TRUE
  )
  if (file.exists("start.txt")) scenario$configurationsFile <- "start.txt"
  limits <- if (request[4] > 0) {
    list(maxTime = request[1], capping = TRUE, boundMax = request[4], boundPar = request[5])
  } else {
    list(maxExperiments = request[1])
  }
  refusal <- function(e) if (grepl("Insufficient budget", e$message)) NULL else stop(e)
  elites <- tryCatch(suppressWarnings(irace(c(scenario, limits))), error = refusal)
  writeLines(if (is.null(elites)) "refused 0" else c("best 1", as_line(elites[1, ])))
  flush(stdout())
}
