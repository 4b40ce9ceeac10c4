"""What the graph says of documents. A module here that defines `SECTIONS` takes part."""
