"""Decoding of files and of the metadata embedded in them."""
