"""A script that runs a command, and prints the time and memory that it took.

A process counts its parent's peak memory as its own. So commands start from this small one.
"""

import json
import resource
import subprocess
import sys
import time

if __name__ == "__main__":
    started = time.perf_counter()
    done = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=False)
    seconds = time.perf_counter() - started
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    peak_bytes = used.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(json.dumps([seconds, used.ru_utime + used.ru_stime, peak_bytes / 1e9]))
    sys.exit(done.returncode)
