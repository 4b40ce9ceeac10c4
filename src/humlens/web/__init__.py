"""The HTTP API and the page. Every route parses, calls `Library` as the visitor, and answers."""
