"""Watching a user's solver as it runs: the files that it uses, and the servers that it calls."""
