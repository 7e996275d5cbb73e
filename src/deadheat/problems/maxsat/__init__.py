"""Weighted partial maximum satisfiability."""
