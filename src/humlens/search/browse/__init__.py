"""Overviews for finding things without knowing what to ask: each entry comes with the query that lists it."""
