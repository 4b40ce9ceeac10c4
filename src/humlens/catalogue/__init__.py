"""The SQLite catalogue: the only truth about documents, their annotations and who may see them."""
