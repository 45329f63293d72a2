"""Where a hook reports what went wrong."""

_MAX_LOG_BYTES = 100_000


def log_failure(what: str, error: BaseException) -> None:
    """To hooks.log in the data folder, since some agents take a hook's stderr for its answer."""
    try:
        import time

        from bundles.redact import redact
        from toffee_app.system.locations import data_dir

        data_dir().mkdir(mode=0o700, parents=True, exist_ok=True)
        log = data_dir() / "hooks.log"
        full = log.exists() and log.stat().st_size > _MAX_LOG_BYTES
        cause = " ".join(redact(f"{type(error).__name__}: {error}")[0].split())[:300]
        with log.open("w" if full else "a", encoding="utf-8", errors="replace") as file:
            file.write(f"{time.strftime('%Y-%m-%d %H:%M:%S')} {what}: {cause}\n")
    except BaseException:  # nowhere is left to report it
        pass
