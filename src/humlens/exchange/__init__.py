"""Metadata out to other programs and back: RDF, MPEG-7, DIG35 and XMP sidecars."""
