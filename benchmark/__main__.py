import gc
import sys

from benchmark.cli import main

if __name__ == "__main__":
    exit_code = main()
    gc.freeze()  # or Python's last collection would walk all that torch has imported
    sys.exit(exit_code)
