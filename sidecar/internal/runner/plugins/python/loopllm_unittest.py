"""Listens to the results of unittest's text runner, which Django's also uses."""
import os
import sys
import traceback

from loopllm_orders import EXCEPT, NARROWED, TESTS, function_of, selects_file
from loopllm_recording import Recording


def attach(module):
    run = module.TextTestRunner.run

    def recorded_run(runner, suite):
        recording = Recording("unittest")
        listener = Listener(recording)
        narrowed = recording.outermost and (NARROWED or EXCEPT)
        if narrowed:
            prune(suite)
        make_result = runner._makeResult
        runner._makeResult = lambda: listener.listen(make_result())
        try:
            result = run(runner, suite)
        except BaseException as error:
            recording.write("incomplete", message="unittest was stopped by %r" % error)
            raise
        else:
            if result.shouldStop:
                recording.write("incomplete", message="unittest stopped before its last test")
            if narrowed:
                result.testsRun = result.testsRun or 1  # Since Python 3.12, an empty run is an error.
            return result
        finally:
            del runner._makeResult
            recording.end()

    module.TextTestRunner.run = recorded_run


def prune(suite):
    tests = getattr(suite, "_tests", [])
    for test in tests:
        prune(test)
    tests[:] = [test for test in tests if not hasattr(test, "id") or is_wanted(test)]


def is_wanted(test):
    if any(test.id() == "%(suite)s.%(name)s" % unwanted for unwanted in EXCEPT):
        return False
    # Failed imports and doctests do not say which file they come from.
    if type(test).__module__.partition(".")[0] in ("unittest", "doctest"):
        return True
    files = [getattr(sys.modules.get(kind.__module__), "__file__", None) for kind in type(test).__mro__]
    if not files[0] or any(file and selects_file(os.path.realpath(file)) for file in files):
        return True
    return any(test.id() == wanted["suite"] + "." + function_of(wanted["name"]) for wanted in TESTS)


def describe(error):
    kind, value, frames = error
    message = "".join(traceback.format_exception_only(kind, value))
    return {"message": message, "trace": "".join(traceback.format_tb(frames)) + message}


class Listener:
    def __init__(self, recording):
        self.recording = recording

    def listen(self, result):
        for name in vars(Listener):
            if name.startswith("add") and hasattr(result, name):
                setattr(result, name, both(getattr(result, name), getattr(self, name)))
        return result

    def record(self, test, outcome, **fields):
        case = getattr(test, "test_case", test)  # a subtest's parent
        module = type(case).__module__
        # These two stand for a failed class or module fixture, and a failed import.
        if type(case).__name__ in ("_ErrorHolder", "_FailedTest") and outcome == "failed":
            self.recording.write("error", name=test.id().replace("unittest.loader._FailedTest.", ""), **fields)
            return
        suite = case.id().rpartition(".")[0]
        if module.partition(".")[0] not in ("unittest", "doctest"):
            fields["file"] = getattr(sys.modules.get(module), "__file__", None)
        self.recording.write("test", suite=suite, name=test.id()[len(suite) :].lstrip("."), outcome=outcome, **fields)

    def addSuccess(self, test):
        self.record(test, "passed")

    def addFailure(self, test, err):
        self.record(test, "failed", **describe(err))

    addError = addFailure

    def addSubTest(self, test, subtest, err):
        if err is not None:
            self.addFailure(subtest, err)

    def addSkip(self, test, reason):
        self.record(test, "skipped")

    def addExpectedFailure(self, test, err):
        self.record(test, "skipped")

    def addUnexpectedSuccess(self, test):
        self.record(test, "failed", message="The test passed, but is marked as an expected failure.")


def both(original, listener):
    def call(*args, **kwargs):
        listener(*args, **kwargs)
        return original(*args, **kwargs)

    return call
