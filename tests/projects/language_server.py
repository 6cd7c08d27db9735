"""Talks to a real clangd as an editor does."""

import json
import os
import shutil
import subprocess
from pathlib import Path

CLANGD = shutil.which(os.environ.get("PRIMER_CLANGD", "clangd"))


def without_toolkit():
    """The start of a command to which this machine's CUDA toolkit, if any, is an empty folder."""
    folders = {path.resolve() for path in Path("/usr/local").glob("cuda*") if path.is_dir()}
    hiding = ["bwrap", "--dev-bind", "/", "/", *(w for f in folders for w in ("--tmpfs", str(f)))]
    works = shutil.which("bwrap") and not subprocess.call([*hiding, "true"])
    return hiding if folders and works else []


class Clangd:
    def __init__(self):
        self._process = subprocess.Popen(
            [*without_toolkit(), CLANGD, "--background-index=false", "--log=error", "-j=1"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self._ask("initialize", {"capabilities": {}})

    def close(self):
        self._process.communicate()

    def _send(self, method, params, **more):
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self._process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self._process.stdin.flush()

    def _receive(self, is_wanted):
        while header := self._process.stdout.readline():
            self._process.stdout.readline()
            message = json.loads(self._process.stdout.read(int(header.split()[1])))
            if is_wanted(message):
                return message
        raise AssertionError("clangd ended")

    def _ask(self, method, params):
        self._send(method, params, id=1)
        return self._receive(lambda message: message.get("id") == 1)["result"]

    def open(self, path, text=None):
        """Its errors and warnings, each as LINE: error: TEXT. `text` is an edit not yet saved."""
        text = path.read_text() if text is None else text
        document = {"uri": path.as_uri(), "languageId": "cuda-cpp", "version": 1, "text": text}
        self._send("textDocument/didOpen", {"textDocument": document})
        found = self._receive(lambda message: message.get("params", {}).get("version") == 1)
        return [
            f"{each['range']['start']['line'] + 1}: {['error', 'warning'][each['severity'] - 1]}: "
            f"{each['message'].splitlines()[0]} [{each.get('code')}]"
            for each in found["params"]["diagnostics"]
            if each["severity"] <= 2
        ]

    def shut(self, path):
        self._send("textDocument/didClose", {"textDocument": {"uri": path.as_uri()}})

    def declaration(self, path, line, column):
        place = {"line": line - 1, "character": column}
        params = {"textDocument": {"uri": path.as_uri()}, "position": place}
        return self._ask("textDocument/declaration", params)[0]["uri"]
