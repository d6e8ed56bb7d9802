"""Loaded into every Python process of a check. In the working tree, it touches only test runners.

PYTEST_PLUGINS would make pytest fail wherever a script replaces PYTHONPATH.
This way the run goes on, and its console output is read instead.
"""
import os
import sys

PLUGINS = {"_pytest.config": "loopllm_pytest", "unittest.runner": "loopllm_unittest"}
HERE = os.path.dirname(os.path.abspath(__file__))


def attach(module):
    sys.path.append(HERE)
    try:
        __import__(PLUGINS[module.__name__]).attach(module)
    except Exception:
        pass
    finally:
        sys.path.remove(HERE)


class AttachingLoader:
    def __init__(self, loader):
        self.loader = loader

    def __getattr__(self, name):
        return getattr(self.loader, name)

    def exec_module(self, module):
        module.__loader__ = module.__spec__.loader = self.loader
        self.loader.exec_module(module)
        attach(module)


class RunnerFinder:
    def find_spec(self, name, path=None, target=None):
        if name not in PLUGINS:
            return None
        from importlib.machinery import PathFinder

        spec = PathFinder.find_spec(name, path)
        if spec is None or not hasattr(spec.loader, "exec_module"):
            return None
        spec.loader = AttachingLoader(spec.loader)
        return spec


def load_shadowed_sitecustomize():
    sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != HERE]
    this = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError as error:
        if getattr(error, "name", __name__) != __name__:
            raise
    finally:
        sys.modules.setdefault(__name__, this)


def watch_origin():
    if not os.path.exists(os.path.join(HERE, "..", "..", "orders.json")):
        return
    import loopllm_origin

    if loopllm_origin.ORIGIN:
        loopllm_origin.watch()


if sys.version_info >= (3, 6):
    watch_origin()
if sys.version_info >= (3, 6) and os.environ.get("LOOPLLM_RESULTS", "off") != "off":
    sys.meta_path.insert(0, RunnerFinder())
load_shadowed_sitecustomize()
