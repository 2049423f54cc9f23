"""Time `predict --endpoint` with 16 requests at a time against one at a time.

The server is the tests' own, on loopback, and takes 50 ms over each reply. The times are those of
the whole command on the companion suite. Exits with 1 if the target is missed.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))

from chat_server import ChatServer, completion

REPLY_SECONDS, CONCURRENCY, LEAST_RATIO = 0.05, 16, 10


def reply_slowly(request: object) -> object:
    time.sleep(REPLY_SECONDS)
    return completion("neutral")


def seconds(url: str, concurrency: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "glue_diag", "predict", "made-up", "--endpoint", url]
        command += ["--suite", "companion", "--concurrency", str(concurrency)]
        command += ["-o", f"{folder}/out.tsv"]
        environment = os.environ | {"OPENAI_API_KEY": "none", "NO_PROXY": "127.0.0.1"}
        start = time.perf_counter()
        subprocess.run(command, check=True, capture_output=True, env=environment)
        return time.perf_counter() - start


def main() -> None:
    with ChatServer(reply_slowly) as server:
        together = sorted(seconds(server.url, CONCURRENCY) for _ in range(3))[1]
        alone = seconds(server.url, 1)
    ratio = alone / together
    print(f"One at a time: {alone:.1f} s. {CONCURRENCY} at a time: {together:.1f} s.")
    print(f"{ratio:.1f} times as fast (target: {LEAST_RATIO})")
    raise SystemExit(int(ratio < LEAST_RATIO))


if __name__ == "__main__":
    main()
