"""Tuners. They see a space, training instance numbers and costs, and never a file."""
