<?xml version="1.0" encoding="utf-8"?><testsuites><testsuite name="pytest" errors="1" failures="0" skipped="0" tests="1" time="0.024" timestamp="2027-01-02T09:57:11.029171" hostname="host"><testcase classname="" name="broken_check" time="0.000"><error message="collection failure">ImportError while importing test module '/shop/broken_check.py'.
Hint: make sure your test modules/packages have valid Python names.
Traceback:
/usr/lib/python3.11/importlib/__init__.py:126: in import_module
    return _bootstrap._gcd_import(name[level:], package, level)
broken_check.py:1: in &lt;module&gt;
    import missing
E   ModuleNotFoundError: No module named 'missing'</error></testcase></testsuite></testsuites>