"""From a query, an example or both to ranked hits."""
