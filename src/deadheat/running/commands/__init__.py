"""Running a program: its arguments, its process and the lines that it prints."""
