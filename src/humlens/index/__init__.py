"""From sources to the catalogue: find files, analyse them in worker processes, and store the results."""
