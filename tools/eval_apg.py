"""Score detections with mAP and AP^G. The same as `samformer eval`."""

import sys

from samformer.cli.main import main

if __name__ == "__main__":
    main(["eval", *sys.argv[1:]])
