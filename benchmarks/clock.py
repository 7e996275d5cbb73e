"""What a Python solver pays for a reading of its clock: python -m benchmarks.clock

It is measured with /proc and with psutil, alone and with a child, among 300 idle processes.
"""

import os
import subprocess
import sys

READINGS = """
import subprocess, time
from deadheat.running.python.run_context import process_clock

def cost():
    began = time.process_time()
    for _ in range(1000):
        process_clock()
    return f"{time.process_time() - began:.3f}"

alone = cost()
with subprocess.Popen(["cat"], stdin=subprocess.PIPE):
    print(alone, "|", cost(), "|")
"""

if __name__ == "__main__":
    idle = [subprocess.Popen(["cat"], stdin=subprocess.PIPE) for _ in range(300)]
    print("| Clock | Alone, ms | With a child, ms |\n| --- | ---: | ---: |")
    for name, no_proc in (("/proc", ""), ("psutil", "1")):
        print(f"| {name} | ", end="", flush=True)
        environment = os.environ | {"DEADHEAT_NO_PROC": no_proc}
        subprocess.run([sys.executable, "-c", READINGS], env=environment, check=True)
    for each in idle:
        each.communicate()
