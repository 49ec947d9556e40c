"""recorder.py CALL_LOG ORDERS: logs the plugins' calls, on the API server's clock, in the form that `conform` reads.

A call waits while ORDERS has the line "hold METHOD".
"""

import json
import sys
import time
from datetime import datetime, timezone
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

call_log, orders = map(Path, sys.argv[1:])


class Recorder(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        call = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        print("arrived", call["method"], call["subject"], flush=True)
        while f"hold {call['method']}" in orders.read_text().splitlines():
            time.sleep(0.1)
        now = datetime.now(timezone.utc).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
        with call_log.open("a") as log:
            log.write(json.dumps({"time": now, **call, "code": "OK"}) + "\n")
        self.send_response_only(200)
        self.end_headers()


ThreadingHTTPServer(("127.0.0.1", 8080), Recorder).serve_forever()
