"""Registers a plug-in with every pytest run."""
import os

from loopllm_orders import EXCEPT, NARROWED
from loopllm_pytest_selection import Selection
from loopllm_recording import Recording


def attach(module):
    prepare = module._prepareconfig

    def prepare_with_plugin(*args, **kwargs):
        __tracebackhide__ = True
        # The first conftest.py files load in here, and may fail or exit.
        recording = Recording("pytest")
        try:
            config = prepare(*args, **kwargs)
        except Exception as error:
            file = str(getattr(error, "path", ""))
            recording.write("error", name="pytest failed to start", file=file, message=str(error))
            recording.end()
            raise
        config.pluginmanager.register(Plugin(config, recording), "loopllm")
        if NARROWED or EXCEPT:
            config.pluginmanager.register(Selection(config, recording.outermost), "loopllm-selection")
        config.add_cleanup(recording.end)
        return config

    module._prepareconfig = prepare_with_plugin


class Plugin:
    def __init__(self, config, recording):
        self.config = config
        self.recording = recording
        self.root = str(getattr(config, "rootpath", None) or config.rootdir)
        self.finished = 0

    def record(self, event, report, **fields):
        # pytest-xdist's workers hand their reports to the main process.
        if hasattr(self.config, "workerinput"):
            return
        path, _, name = report.nodeid.partition("::")
        if hasattr(report, "context"):  # a subtest
            name += report.head_line[len(report.location[2]) :]
        if report.failed:
            trace = str(report.longrepr)
            crash = getattr(report.longrepr, "reprcrash", None)
            explained = "\n".join(line[1:].strip() for line in trace.splitlines() if line.startswith("E "))
            fields.update(message=crash.message if crash else explained or trace, trace=trace)
            fields.update(self.locate(report, path))
        self.recording.write(event, file=os.path.join(self.root, path), name=name or "collection", **fields)

    def locate(self, report, path):
        """Finds the line without the printed traceback, which --tb can turn off."""
        crash = getattr(report.longrepr, "reprcrash", None)
        if crash and os.path.normpath(crash.path) == os.path.normpath(os.path.join(self.root, path)):
            return {"line": crash.lineno, "trace": ""}
        line = (getattr(report, "location", None) or (None, None))[1]
        return {} if line is None else {"line": line + 1}

    def pytest_collectreport(self, report):
        if report.failed:
            self.record("error", report)
        elif report.skipped:
            self.record("test", report, outcome="skipped")

    def pytest_runtest_logreport(self, report):
        if report.failed and report.when in ("setup", "teardown"):
            self.record("error", report)
        elif report.failed:
            self.record("test", report, outcome="failed")
        elif report.skipped:
            self.record("test", report, outcome="skipped")
        elif report.passed and report.when == "call" and not hasattr(report, "context"):
            self.record("test", report, outcome="passed")

    def pytest_runtest_logfinish(self):
        self.finished += 1

    def pytest_internalerror(self, excrepr):
        self.recording.write("error", name="pytest internal error", message=str(excrepr))

    def pytest_keyboard_interrupt(self, excinfo):
        if excinfo.typename != "Interrupted":  # which follows errors that are already recorded
            self.recording.write("incomplete", message="pytest was stopped: " + excinfo.exconly())

    def pytest_sessionfinish(self, session):
        if self.finished < session.testscollected and not self.config.option.collectonly:
            message = "pytest stopped after %d of %d tests" % (self.finished, session.testscollected)
            self.recording.write("incomplete", message=message)
        coverage = self.config.pluginmanager.get_plugin("_cov")
        if session.testsfailed and coverage and coverage.options.cov_fail_under:
            self.recording.write("cutShort")
        self.recording.write("exit", code=int(session.exitstatus))
