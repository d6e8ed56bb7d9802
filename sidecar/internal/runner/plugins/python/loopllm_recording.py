"""Writes one run's events to a file, a JSON value on each line."""
import itertools
import os
import sys

# Taken by name, because tests replace them with stubs.
from json import dumps
from os import close, write
from time import time

MAX_TEXT = 4000
RESULTS = os.environ["LOOPLLM_RESULTS"]
NESTED = RESULTS if os.path.basename(RESULTS) == "nested" else os.path.join(RESULTS, "nested")
started = itertools.count()


def shorten(value):
    if isinstance(value, str) and len(value) > MAX_TEXT:
        return value[: MAX_TEXT // 2] + "\n" + value[-MAX_TEXT // 2 :]
    return value


class Recording:
    """While it is open, any runner that starts below it records as nested."""

    def __init__(self, runner):
        self.folder = os.environ.get("LOOPLLM_RESULTS", NESTED)
        name = "%d-%d-%d.events" % (time() * 1000, os.getpid(), next(started))
        try:
            self.fd = os.open(os.path.join(self.folder, name), os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
        except OSError:
            self.fd = None
        os.environ["LOOPLLM_RESULTS"] = NESTED
        self.outermost = self.folder != NESTED
        if self.outermost:
            sys.dont_write_bytecode = True
        self.write("begin", runner=runner, dir=os.getcwd())

    def write(self, event, **fields):
        if self.fd is None:
            return
        fields = {key: shorten(value) for key, value in fields.items()}
        try:
            write(self.fd, (dumps(dict(fields, event=event)) + "\n").encode())
        except OSError:
            self.fd = None  # With no end event, the run counts as incomplete.

    def end(self):
        self.write("end")
        if self.fd is not None:
            close(self.fd)
            self.fd = None
        os.environ["LOOPLLM_RESULTS"] = self.folder
