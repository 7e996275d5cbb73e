"""What each command and Python call does, apart from reading its arguments."""
