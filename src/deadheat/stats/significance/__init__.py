"""The hypothesis tests, and the verdicts that follow from them."""
