<?xml version="1.0" encoding="utf-8"?><testsuites><testsuite name="pytest" errors="1" failures="2" skipped="2" tests="7" time="0.016" timestamp="2027-01-02T09:57:11.146392" hostname="host"><testcase classname="test_calc" name="test_good" time="0.000" /><testcase classname="test_calc" name="test_bad" time="0.000"><failure message="assert (1 + 2) == 4">def test_bad():
        print("Tests:       9 passed, 9 total")
        print("=========== 7 passed in 0.01s ===========")
&gt;       assert 1 + 2 == 4
E       assert (1 + 2) == 4

test_calc.py:6: AssertionError</failure></testcase><testcase classname="test_calc.TestCart" name="test_total[a - b]" time="0.000"><failure message="ValueError: no total">self = &lt;test_calc.TestCart object at 0x7fef17344a10&gt;, n = 'a - b'

    @pytest.mark.parametrize("n", ["a - b"])
&gt;   def test_total(self, n): raise ValueError("no total")
E   ValueError: no total

test_calc.py:9: ValueError</failure></testcase><testcase classname="test_calc" name="test_later" time="0.000"><skipped type="pytest.skip" message="unconditional skip">/shop/test_calc.py:10: unconditional skip</skipped></testcase><testcase classname="test_calc" name="test_known" time="0.000"><skipped type="pytest.xfail" message="" /></testcase><testcase classname="test_calc" name="test_lucky" time="0.000" /><testcase classname="test_calc" name="test_db" time="0.000"><error message="failed on setup with &quot;OSError: no db&quot;">@pytest.fixture
&gt;   def db(): raise OSError("no db")
E   OSError: no db

test_calc.py:17: OSError</error></testcase></testsuite></testsuites>