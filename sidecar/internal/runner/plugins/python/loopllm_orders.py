"""What the run was told to select and to watch for."""
import json
import os

SCRATCH = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))

try:
    with open(os.path.join(SCRATCH, "orders.json"), encoding="utf-8") as file:
        ORDERS = json.load(file)
except OSError:
    ORDERS = {}

NARROWED = ORDERS.get("narrowed", False)
FILES = set(ORDERS.get("files", ()))
TESTS = ORDERS.get("tests", ())
EXCEPT = ORDERS.get("except", ())
# These two set up every test beside and below them.
FOLDERS = tuple(os.path.dirname(file) + os.sep for file in FILES if os.path.basename(file) in ("conftest.py", "__init__.py"))


def selects_file(path):
    return not NARROWED or path in FILES or path.startswith(FOLDERS)


def function_of(name):
    """Drops a test's parameters or subtest, which may differ between runs."""
    return name.partition("[")[0].partition(" ")[0]
