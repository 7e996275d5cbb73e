"""The results folder: where each thing is kept, and how it is written and read."""
