"""Finding faces, describing each by a vector, and grouping those by person."""
