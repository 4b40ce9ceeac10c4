"""Builds the models of key finding. Run `python -m training.tonality --help`."""
