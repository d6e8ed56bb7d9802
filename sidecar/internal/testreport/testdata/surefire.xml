<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="shop.CartTest" time="0.038" tests="6" errors="0" skipped="1" failures="3">
  <properties>
  </properties>
  <testcase name="totals" classname="shop.CartTest" time="0.004">
    <failure message="expected:&lt;4&gt; but was:&lt;3&gt;" type="java.lang.AssertionError"><![CDATA[java.lang.AssertionError: expected:<4> but was:<3>
	at shop.CartTest.totals(CartTest.java:6)
]]></failure>
    <rerunFailure message="expected:&lt;4&gt; but was:&lt;3&gt;" type="java.lang.AssertionError">
      <stackTrace><![CDATA[java.lang.AssertionError: expected:<4> but was:<3>
	at shop.CartTest.totals(CartTest.java:6)
]]></stackTrace>
    </rerunFailure>
  </testcase>
  <testcase name="adds" classname="shop.CartTest" time="0"/>
  <testcase name="flaky" classname="shop.CartTest" time="0">
    <flakyFailure type="java.lang.AssertionError">
      <stackTrace>java.lang.AssertionError
	at shop.CartTest.flaky(CartTest.java:8)
</stackTrace>
    </flakyFailure>
  </testcase>
  <testcase name="later" classname="shop.CartTest" time="0">
    <skipped/>
  </testcase>
</testsuite>
