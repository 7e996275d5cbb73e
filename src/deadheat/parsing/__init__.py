"""The experiment file's syntax and keys. It checks a mapping, and looks at no other file."""
