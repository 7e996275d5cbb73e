"""The experiment file, the plan made from it, and one function per stage."""
