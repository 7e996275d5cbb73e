"""The operations that all problems on bit strings share. A move flips one bit."""
