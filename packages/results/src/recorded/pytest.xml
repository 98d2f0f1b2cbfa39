<?xml version="1.0" encoding="utf-8"?><testsuites name="pytest tests"><testsuite name="pytest" errors="0" failures="1" skipped="1" tests="3" time="0.129"><testcase classname="test_cart.TestCart" name="test_adds" time="0.025" /><testcase classname="test_cart.TestCart" name="test_rounds" time="0.014"><failure message="assert 1 == 2">self = &lt;test_cart.TestCart object at 0x7fc9f8e16710&gt;

&gt;   def test_rounds(self): assert 1 == 2
                           ^^^^^^^^^^^^^
E   assert 1 == 2

test_cart.py:4: AssertionError</failure></testcase><testcase classname="test_cart.TestCart" name="test_later" time="0.000"><skipped type="pytest.skip" message="unconditional skip">/shop/test_cart.py:5: unconditional skip</skipped></testcase></testsuite></testsuites>