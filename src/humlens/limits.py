"""The largest input that is accepted. Anything past a limit is refused before work is spent on it."""

PIXELS = 500_000_000
DURATION_SECONDS = 100 * 3600
SIDECAR_BYTES = 32 << 20
UPLOAD_BYTES = 256 << 20
QUERY_CHARACTERS = 10_000
QUERY_TERMS = 300
QUERY_DEPTH = 20
NAME_CHARACTERS = 1_000
