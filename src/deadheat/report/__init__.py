"""The report, its figures and its tables. It draws, and computes no statistic."""
