"""The catalogue as one user's RDF graph: describing documents, checking statements, and answering SPARQL."""
