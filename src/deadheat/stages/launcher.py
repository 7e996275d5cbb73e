"""What each rule runs: `python -m deadheat.stages.launcher SPEC THREADS SNAKEMAKE_PID`.

It hands the job to that Snakemake's job server, or else does it itself. It imports next to nothing.
"""

import json
import os
import socket
import struct
import sys

DONE, FAILED, DECLINED = b"0", b"1", b"-"
"""The server's answers."""


def address_of(snakemake: int) -> str:
    """In Linux's abstract namespace, so that it leaves no file behind."""
    return f"\0deadheat-jobs-{snakemake}"


def peer_of(connection: socket.socket) -> tuple[int, int]:
    """Its process id and its user's. Anyone may connect to such an address, or take it."""
    pid, uid, _ = struct.unpack(
        "iII", connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12)
    )
    return pid, uid


def _hand_over(spec: str, threads: int, snakemake: int) -> bytes:
    if sys.platform != "linux":
        return DECLINED
    with socket.socket(socket.AF_UNIX) as server:
        if server.connect_ex(address_of(snakemake)) or peer_of(server) != (snakemake, os.getuid()):
            return DECLINED
        order = json.dumps([spec, threads, os.getcwd(), dict(os.environ)])  # noqa: PTH109
        try:
            socket.send_fds(server, [b"."], [0, 1, 2])
            server.sendall(order.encode() + b"\n")
            return server.recv(1) or sys.exit("The job was killed, perhaps for lack of memory.")
        except ConnectionError:  # it died before it took the job
            return DECLINED
        except KeyboardInterrupt:
            return FAILED


def main() -> None:
    spec, threads, snakemake = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
    if (answer := _hand_over(spec, threads, snakemake)) != DECLINED:
        os._exit(answer != DONE)
    from deadheat.stages import job

    job.main(spec, threads, [snakemake])


if __name__ == "__main__":
    main()
