"""Fitting the gate that decides whether a picture holds written words."""
