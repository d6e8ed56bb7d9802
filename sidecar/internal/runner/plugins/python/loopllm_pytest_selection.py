"""Narrows a pytest run to the selected tests."""
import os

from _pytest.config import hookimpl
from loopllm_orders import EXCEPT, NARROWED, TESTS, function_of, selects_file

NO_TESTS_COLLECTED = 5


class Selection:
    def __init__(self, config, outermost):
        self.config = config
        self.outermost = outermost
        self.functions = {}
        for test in TESTS:
            self.functions.setdefault(test["file"], set()).add(function_of(test["name"]))

    def applies(self):
        """A run that a test starts is left whole. The workers of pytest-xdist look like one."""
        return self.outermost or getattr(self.config, "workerinput", {}).get("loopllm", False)

    @hookimpl(optionalhook=True)
    def pytest_configure_node(self, node):
        node.workerinput["loopllm"] = self.outermost

    def pytest_sessionstart(self):
        coverage = self.config.pluginmanager.get_plugin("_cov")
        if coverage and NARROWED and self.applies():
            coverage.options.cov_fail_under = 0

    @hookimpl(hookwrapper=True)
    def pytest_pycollect_makemodule(self):
        module = (yield).get_result()
        path = os.path.realpath(path_of(module))
        wanted = selects_file(path) or path in self.functions or os.path.basename(path) == "__init__.py"
        if self.applies() and not wanted:
            module.collect = list  # It is never imported, so it cannot fail.

    @hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items):
        if not self.applies():
            return
        ids = [(os.path.realpath(path_of(item)), item.nodeid.partition("::")[2]) for item in items]
        present = {(path, function_of(name)) for path, name in ids}
        # A name that is no test, such as a collection error's, stands for its file.
        whole = {path for path, names in self.functions.items() if any((path, name) not in present for name in names)}
        unwanted = {(test["file"], test["name"]) for test in EXCEPT}

        def keeps(path, name):
            selected = selects_file(path) or path in whole or function_of(name) in self.functions.get(path, ())
            return selected and (path, name) not in unwanted

        items[:] = [item for item, test in zip(items, ids) if keeps(*test)]

    @hookimpl(tryfirst=True)
    def pytest_sessionfinish(self, session):
        if self.applies() and session.exitstatus == NO_TESTS_COLLECTED:
            session.exitstatus = 0


def path_of(node):
    return str(getattr(node, "path", None) or node.fspath)
