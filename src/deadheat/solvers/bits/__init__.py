"""What all problems on bit strings share. A move flips one bit."""
