"""Coverage-guided fuzzing of the parsers that the project wrote. `python -m fuzz --help` tells how."""
