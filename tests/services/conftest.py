from annotated import ask, found, no_worker_processes, photos  # noqa: F401
