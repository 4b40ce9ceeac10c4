"""The OWL model, reasoning over it, and its mappings to other standards."""
