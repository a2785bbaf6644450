"""What is quoted from a failed command's output. In the outputs, a line that starts with `»` is one to quote."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from checkpoint_lsp.conversations.failure_reports import MAX_BYTES, failure_report, shows_error

OUTPUTS = {
    "pytest": """a.py::test_fee FAILED   [ 50%]
______ test_fee ______
>       assert fee(2) == 3
»E       assert 2 == 3
»a.py:4: AssertionError
»FAILED a.py::test_fee - assert 2...
»1 failed, 1 passed in 0.02s""",
    "unittest": """F.
»FAIL: test_fee (a.Fees.test_fee)
Traceback (most recent call last):
»  File "a.py", line 4, in test_fee
    self.assertEqual(fee(2), 3)
»AssertionError: 2 != 3
Ran 2 tests in 0.001s
»FAILED (failures=1)""",
    "jest": """    ✕ adds the fee (3 ms)
»  ● cart › adds the fee
»    expect(received).toEqual(expected)
    - Expected  - 1
»    -   "fee": 3,
    > 4 | expect(cart).toEqual(paid)
»      at Object.toEqual (a.test.js:4:9)
»Tests:       1 failed, 1 total
Time: 1 s""",
    "vitest": """   × adds the fee 4ms
» FAIL  a.test.ts > cart > adds the fee
»AssertionError: expected 2 to be 3
»      Tests  1 failed | 1 passed (2)""",
    "mocha": """  1 passing (4ms)
»  1 failing
»  1) cart
»       adds the fee:
»     TypeError: fee is not a function""",
    "node": """✔ opens (1.1ms)
»✖ adds the fee (1.5ms)
»ℹ fail 1
✖ failing tests:
✖ adds the fee (1.5ms)
»  Error: no fee""",
    "bun": """(pass) opens [1.00ms]
»error: expect(received).toBe(expected)
»Expected: 3
»(fail) cart > adds the fee [2.00ms]
» 1 fail""",
    "playwright": """  ✘  1 [chromium] › a.spec.ts:3:1 › pays (5.0s)
»  1) [chromium] › a.spec.ts:3:1 › pays
»    Error: locator.click: Timeout 5000ms exceeded.
»  1 failed""",
    "go": """=== RUN   TestOpen
    a_test.go:5: opened
--- PASS: TestOpen (0.00s)
=== RUN   TestFee
»    a_test.go:9: got 2, want 3
»--- FAIL: TestFee (0.00s)
»FAIL\tshop/cart\t0.1s""",
    "testify": """»--- FAIL: TestFee (0.00s)
»        \tError Trace:\t/shop/a_test.go:9
»        \tError:      \tNot equal:
»        \t            \texpected: 3
»        \t            \tactual  : 2
        \tTest:       \tTestFee""",
    "cargo": """test open ... ok
»test cart::fee ... FAILED
---- cart::fee stdout ----
»thread 'cart::fee' panicked at src/cart.rs:9:5:
»the fee is missing
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
»test result: FAILED. 1 passed; 1 failed""",
    "nextest": """»        FAIL [   0.004s] shop cart::fee
test cart::fee ... FAILED
»thread 'cart::fee' panicked at src/cart.rs:9:5:
»the fee is missing
»     Summary [   0.01s] 2 tests run: 1 passed, 1 failed""",
    "rustc": """   Compiling shop v0.1.0
»error[E0308]: mismatched types
» --> src/a.rs:1:20
»  |         ^^^ expected `u8`, found `&str`
»error: could not compile `shop` due to 1 previous error""",
    "rspec": """  1) Cart adds the fee
»     Failure/Error: expect(fee).to eq(3)
»       expected: 3
»            got: 2
»2 examples, 1 failure
»rspec ./spec/a_spec.rb:4 # Cart adds the fee""",
    "minitest": """  1) Failure:
»CartTest#test_fee [test/a_test.rb:4]:
»Expected: 3
»  Actual: 2
»2 runs, 2 assertions, 1 failures, 0 errors, 0 skips""",
    "phpunit": """There was 1 failure:
»1) CartTest::testFee
»Failed asserting that 2 is identical to 3.
»/shop/CartTest.php:9
»Tests: 2, Assertions: 2, Failures: 1.""",
    "maven": """[INFO] Running shop.CartTest
[ERROR] shop.CartTest.fee -- Time elapsed: 0.01 s <<< FAILURE!
»org.opentest4j.AssertionFailedError: no fee
»[ERROR]   CartTest.fee:9 no fee
»[ERROR] Tests run: 2, Failures: 1, Errors: 0, Skipped: 0
[INFO] Total time: 1 s""",
    "gradle": """> Task :test FAILED
»CartTest > fee() FAILED
»    java.lang.AssertionError at CartTest.java:9
»2 tests completed, 1 failed""",
    "dotnet": """»  Failed Shop.CartTests.Fee [4 ms]
»  Error Message:
»   The fee is missing
  Stack Trace:
»Failed!  - Failed:     1, Passed:     1, Total:     2""",
    "mix": """»  1) test adds the fee (CartTest)
»     test/cart_test.exs:4
»     Assertion with == failed
»     left:  2
»     right: 3
»2 tests, 1 failure""",
    "swift": """Test Case 'CartTests.testFee' started.
»/shop/CartTests.swift:9: error: CartTests.testFee : XCTAssertEqual failed
»Test Case 'CartTests.testFee' failed (0.1 seconds)
»Executed 2 tests, with 1 failure (0 unexpected)""",
    "ctest": """1/2 Test #1: fee ......***Failed    0.01 sec
    Start 2: open
»50% tests passed, 1 tests failed out of 2
»\t  1 - fee (Failed)""",
    "bats": """ok 1 opens
»not ok 2 adds the fee
»# (in test file a.bats, line 4)
»#   `[ "$fee" = 3 ]' failed""",
    "tsc": "> tsc\n»src/a.ts(3,1): error TS2304: Cannot find name 'fee'.\n»Found 1 error in src/a.ts:3",
    "mypy": "»a.py:3: error: Name 'fee' is not defined\na.py:3: note: See the manual\n»Found 1 error in 1 file",
    "eslint": """»/shop/a.js
  1:1  warning  Unexpected console  no-console
»  3:5  error    'fee' is not defined  no-undef
»✖ 2 problems (1 error, 1 warning)""",
    "gcc": "gcc a.c\n»a.c:1:9: error: 'fee' undeclared\n    1 | fee;\n»make: *** [Makefile:2: all] Error 1",
    "missing": "»bash: line 1: fee: command not found",
    "unknown": "one\n»two\n»three\n\n»four\n 45%|####  |\n»five\n-----\n»six\n»The disk is full\n",
}
TRACEBACK = 'Traceback (most recent call last):\n  File "a.py", line 1, in <module>\n    fee()\nKeyError: 3\n'


@pytest.mark.parametrize("runner", OUTPUTS)
@pytest.mark.parametrize(
    "form", ["{}", "\x1b[31m{}\x1b[0m\r", "wait\r {}", "@a/web:test: {}", "[test] {}", "web-1  | {}"]
)
def test_the_failing_tests_and_their_errors_are_quoted(runner, form):
    lines = OUTPUTS[runner].split("\n")
    output = "\n".join(form.format(line.removeprefix("»")) for line in lines)
    assert failure_report(output).split("\n") == [line[1:].strip() for line in lines if line.startswith("»")]


def test_the_prefixes_of_nx_are_left_out():
    assert failure_report(" NX  Running\nweb:   ● pays\nweb:     Error: no fee") == "● pays\nError: no fee"


def test_a_traceback_is_quoted_wherever_it_stands():
    report = failure_report(TRACEBACK + "".join(f"closing {number}\n" for number in range(50)))
    assert report.startswith('File "a.py", line 1, in <module>\nKeyError: 3\n')


def test_of_many_failures_the_first_have_errors_and_the_rest_are_counted():
    tests = "".join(f"--- FAIL: TestFee{number} (0.00s)\n    a_test.go:{number}: no fee\n" for number in range(300))
    report = failure_report(f"{tests}FAIL\tshop\t1s")
    named = report.count("--- FAIL")
    assert named > 20
    assert report.startswith("--- FAIL: TestFee0 (0.00s)\na_test.go:0: no fee\n")
    assert report.endswith(f"FAIL\tshop\t1s\n[and {300 - named} more]")


@pytest.mark.parametrize("padding", range(170, 220, 7))
def test_a_secret_is_hidden_before_its_line_is_cut(padding):
    report = failure_report(f"Error: {'.' * padding} ghp_" + "Zq8Lm2Xw7Rt4Yb9Nc3Vd6Hf1Jk5Ps0Ga8Ue2" + " refused" * 500)
    assert report.startswith("Error: ")
    assert "ghp_" not in report


def test_a_private_key_is_hidden_without_its_first_line():
    body = "".join(f"{letter * 64}\n" for letter in "abcdefghij")
    assert "jjjj" not in failure_report(f"-----BEGIN RSA PRIVATE{' '}KEY-----\n{body}-----END RSA PRIVATE KEY-----")


@given(st.lists(st.sampled_from([*"\n".join(OUTPUTS.values()).replace("»", "").split("\n"), "é" * 900, "\ud800\0\r"])))
def test_any_report_is_short_and_printable(lines):
    report = failure_report("\n".join(lines * 3))
    assert len(report.encode()) <= MAX_BYTES
    assert not set(report) & set("\0\r\x1b")


@pytest.mark.parametrize(
    "output",
    [
        TRACEBACK, "make[1]: *** [all] Error 1\nmake[1]: Leaving directory '/a'", "sh: 1: fee: not found",
        "panic: no fee\n\ngoroutine 1 [running]:\nmain.main()\n\t/a/main.go:4 +0x1d\nexit status 2",
        "Error: no fee\n    at a.js:1:1\n\nNode.js v22.1.0", "a.c:1:1: error: no fee\n    1 | fee;\n      | ^~~",
        "\x1b[31merror\x1b[0m: could not compile `shop`", "# shop\n./a.go:3:1: undefined: fee",
    ],
)  # fmt: skip
def test_an_error_counts_only_at_the_end(output):
    assert shows_error(output)
    assert not shows_error(f"{output}\nAll done")


@pytest.mark.parametrize(
    "output",
    ["", "KeyError: 3", "log:4:make: *** [all] Error 1", "2031-01-01 ERROR no fee", "a.go:3:1: fee()", "exit status 1"],
)
def test_a_log_or_a_search_hit_is_no_error(output):
    assert not shows_error(output)
