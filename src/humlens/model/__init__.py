"""Plain values that the layers pass around and `Library` returns. There is no SQL here."""
