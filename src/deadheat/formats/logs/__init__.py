"""Logs of runs that were made elsewhere."""
