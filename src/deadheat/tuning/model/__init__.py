"""The parts of `model-race`: its view of a space, its two models, and its choice of a round."""
