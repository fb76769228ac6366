import gc
import sys


def main() -> None:
    # Imports and proofs make many objects and little garbage. This saves an eighth of `verify`'s time.
    gc.set_threshold(500_000)
    try:
        # Imported here, so that an early Ctrl-C ends quietly too.
        from fisym.cli.main import run

        run()
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
