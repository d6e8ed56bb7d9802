"""Listens to the results of unittest's text runner, which Django's also uses."""
import sys
import traceback

from loopllm_recording import Recording


def attach(module):
    run = module.TextTestRunner.run

    def recorded_run(runner, suite):
        recording = Recording("unittest")
        listener = Listener(recording)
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
            return result
        finally:
            del runner._makeResult
            recording.end()

    module.TextTestRunner.run = recorded_run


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
