"""Builds the weights of the default melody method. Run `python -m training.melody --help`."""
