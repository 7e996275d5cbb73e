"""Spaces in the formats of SMAC, ParamILS and ConfigSpace."""
