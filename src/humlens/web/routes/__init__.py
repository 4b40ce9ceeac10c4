"""One module for each group of routes. Each defines `router`."""
