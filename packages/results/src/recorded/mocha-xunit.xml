<testsuite name="Mocha Tests" tests="3" failures="0" errors="1" skipped="1" time="0.03">
<testcase classname="cart" name="adds" file="/shop/test/cart.js" time="0.001"/>
<testcase classname="cart" name="rounds" file="/shop/test/cart.js" time="0"><failure>1 is not 2
Error: 1 is not 2
    at Context.&#x3C;anonymous&#x3E; (test/cart.js:1:75)
    at process.processImmediate (node:internal/timers:483:21)</failure></testcase>
<testcase classname="cart" name="later" file="/shop/test/cart.js" time="0"><skipped/></testcase>
</testsuite>
