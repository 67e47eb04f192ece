"""`samformer train`, for launchers that want a script."""

import sys

from samformer.cli.main import main

if __name__ == "__main__":
    main(["train", *sys.argv[1:]])
