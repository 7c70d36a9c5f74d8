"""A small client for `dcu-lint server`, which its tests and its benchmark share."""

from __future__ import annotations

import json
import subprocess
from pathlib import Path
from typing import Any, Callable, Sequence


class Client:
    def __init__(self, command: Sequence[str | Path], capabilities: Any = None,
                 **options: Any) -> None:
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **options)
        assert self.process.stdin and self.process.stdout
        self.requests, self.answers = self.process.stdin, self.process.stdout
        self.unread: list[Any] = []
        self.versions: dict[Path, int] = {}
        self.sent = 0
        self.request("initialize", capabilities=capabilities or {})
        self.notify("initialized")

    def write(self, *bodies: bytes) -> None:
        for body in bodies:
            self.requests.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.requests.flush()

    def send(self, **message: Any) -> None:
        self.write(json.dumps({"jsonrpc": "2.0", **message}, ensure_ascii=False).encode())

    def take(self, is_wanted: Callable[[Any], bool]) -> Any:
        """The first such message. Others are kept for later."""
        while not any(map(is_wanted, self.unread)):
            header = self.answers.readline()
            if not header:
                raise EOFError("the server has ended")
            self.answers.readline()
            self.unread.append(json.loads(self.answers.read(int(header.split(b":")[1]))))
        return self.unread.pop(list(map(is_wanted, self.unread)).index(True))

    def notify(self, method: str, **params: Any) -> None:
        self.send(method=method, params=params)

    def ask(self, method: str, **params: Any) -> int:
        self.sent += 1
        self.send(id=self.sent, method=method, params=params)
        return self.sent

    def answer(self, number: int | str | None) -> Any:
        return self.take(lambda message: message.get("id", 0) == number)

    def request(self, method: str, **params: Any) -> Any:
        return self.answer(self.ask(method, **params))["result"]

    def edit(self, path: Path, text: str) -> None:
        """Opens the file with `text`, or changes it to that."""
        self.versions[path] = self.versions.get(path, 0) + 1
        document = {"uri": path.as_uri(), "version": self.versions[path]}
        if self.versions[path] == 1:
            self.notify("textDocument/didOpen",
                        textDocument={**document, "languageId": "cuda", "text": text})
        else:
            self.notify("textDocument/didChange", textDocument=document,
                        contentChanges=[{"text": text}])

    def diagnostics(self, path: Path) -> Any:
        """The next ones for the latest text."""
        def is_wanted(message: Any) -> bool:
            params = message.get("params", {})
            return (params.get("uri"), params.get("version")) == (path.as_uri(),
                                                                  self.versions[path])

        return self.take(is_wanted)["params"]["diagnostics"]

    def close(self) -> int:
        self.request("shutdown")
        self.notify("exit")
        self.process.communicate()
        return self.process.returncode
