<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="4" failures="1" errors="0" time="100.664192">
	<testsuite tests="4" failures="1" time="0.005000" name="example.com/shop">
		<properties>
		</properties>
		<testcase classname="example.com/shop" name="TestRounds" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestRounds&#xA;    cart_test.go:4: 1 is not 2&#xA;--- FAIL: TestRounds (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="example.com/shop" name="TestLater" time="0.000000">
			<skipped message="=== RUN   TestLater&#xA;    cart_test.go:5: &#xA;--- SKIP: TestLater (0.00s)&#xA;"></skipped>
		</testcase>
		<testcase classname="example.com/shop" name="TestAdds/empty" time="0.000000"></testcase>
		<testcase classname="example.com/shop" name="TestAdds" time="0.000000"></testcase>
	</testsuite>
</testsuites>