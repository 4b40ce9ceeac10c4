"""The library's own files beside the catalogue: kept copies, the cache, logins and backups."""
