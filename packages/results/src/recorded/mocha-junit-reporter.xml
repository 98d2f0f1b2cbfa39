<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="Mocha Tests" time="0.083" tests="3" failures="1" skipped="1">
  <testsuite name="Root Suite" tests="0" time="0.000" failures="0">
  </testsuite>
  <testsuite name="cart" tests="3" file="/shop/test/cart.js" time="0.052" failures="1" skipped="1">
    <testcase name="cart adds" time="0.000" classname="adds">
    </testcase>
    <testcase name="cart rounds" time="0.000" classname="rounds">
      <failure message="[31m1 is not 2[0m" type="Error"><![CDATA[Error: [31m1 is not 2[0m
    at Context.<anonymous> (test/cart.js:1:75)
    at process.processImmediate (node:internal/timers:483:21)]]></failure>
    </testcase>
    <testcase name="cart later" time="0.000" classname="later">
      <skipped/>
    </testcase>
  </testsuite>
</testsuites>