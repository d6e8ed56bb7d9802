"""In a scratch checkout, steers imports away from the working tree, and reports any that get through."""
import os
import sys

from loopllm_orders import ORDERS, SCRATCH

ROOT, ORIGIN = ORDERS["root"], ORDERS.get("origin")
SOURCE_FOLDERS = [os.path.join(project, folder) for project in ORDERS.get("projects", ()) for folder in ("", "src", "lib", "python")]
INSTALLATIONS = [os.path.realpath(prefix) for prefix in (sys.prefix, sys.base_prefix, SCRATCH)]
# Taken early, because tests replace them with stubs.
open_file, realpath, isfile = open, os.path.realpath, os.path.isfile
seen = set()


def is_in(folder, path):
    return (path + os.sep).startswith(folder + os.sep)


def installed_name(path):
    """The path below site-packages, or None."""
    for site in ("site-packages", "dist-packages"):
        _, found, name = (path + os.sep).rpartition(os.sep + site + os.sep)
        if found:
            return name.rstrip(os.sep)
    return None


def is_origin_source(path):
    if not is_in(ORIGIN, path) or is_in(ROOT, path) or installed_name(path) is not None:
        return False
    return not any(folder != ORIGIN and is_in(ORIGIN, folder) and is_in(folder, path) for folder in INSTALLATIONS)


def redirected(path):
    resolved = realpath(path)
    return ROOT + resolved[len(ORIGIN) :] if is_origin_source(resolved) else path


def redirect_editable_installs():
    sys.path[:] = [entry and redirected(entry) for entry in sys.path]
    for name, module in list(sys.modules.items()):
        if name.startswith("__editable__"):  # a finder of setuptools
            mapping = getattr(module, "MAPPING", {})
            mapping.update({package: redirected(path) for package, path in mapping.items()})
            for paths in getattr(module, "NAMESPACES", {}).values():
                paths[:] = map(redirected, paths)


def read(path):
    try:
        with open_file(path, "rb") as file:
            return file.read()
    except OSError:
        return None


def is_other_copy(path, name):
    """Whether an installed file belongs to one of the project's packages, and differs from the checkout's."""
    top = name.partition(os.sep)[0]
    marker = top if top == name else os.path.join(top, "__init__.py")
    owners = [f for f in SOURCE_FOLDERS if isfile(os.path.join(f, marker)) or isfile(os.path.join(f, name))]
    return bool(owners) and all(read(os.path.join(folder, name)) != read(path) for folder in owners)


def report(message):
    with open_file(os.path.join(SCRATCH, "strays"), "a", encoding="utf-8", errors="replace") as file:
        file.write(message + "\n")


def check(file):
    if not isinstance(file, str) or file in seen or file.startswith("<"):
        return
    seen.add(file)
    path = realpath(file)
    name = installed_name(path)
    if is_origin_source(path):
        report("Python loaded %s from %s" % (path[len(ORIGIN) + 1 :], ORIGIN))
    elif name and not is_in(ROOT, path) and is_other_copy(path, name):
        report("Python loaded %s from an installed copy of the project" % name)


def audit(event, args):
    try:
        if event == "exec":
            check(getattr(args[0], "co_filename", None))
        elif event == "import":  # which names a file only for an extension module
            check(args[1])
    except Exception:
        pass  # An error here would surface in the project's own import.


def watch():
    redirect_editable_installs()
    for module in list(sys.modules.values()):
        check(getattr(module, "__file__", None))
    if hasattr(sys, "addaudithook"):
        sys.addaudithook(audit)
    else:
        report("Python before 3.8 cannot show which code it loads")
