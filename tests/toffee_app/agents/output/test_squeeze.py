import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from toffee_app.agents.output.squeeze.summary import squeeze
from toffee_app.agents.output.squeeze.text import plain

BUILDING = "".join(f"   Compiling part{n} v1.0.{n}\n" for n in range(80))
SOURCE = "".join(f"def step_{n}(order):\n" + "    check(order, 'error')\n" * 20 + "\n" for n in range(6))
DIFF = (
    "diff --git a/cart.py b/cart.py\n--- a/cart.py\n+++ b/cart.py\n@@ -40,1 +40,90 @@\n--- old\n" + "+new line\n" * 90
)
NOISES = {
    "build": BUILDING,
    "tests": "".join(f"tests/test_cart.py::test_error_{n} PASSED  [ {n}%]\n" for n in range(80)),
    "log": "".join(f"2025-03-01 10:00:{n % 60:02} INFO served order {n}\n" for n in range(80)),
    "listing": "".join(f"src/shop/part{n}/cart.py\n" for n in range(200)),
    "unknown": "".join(f"working on batch {n} of the import\n" for n in range(80)),
}
# Each tool's own layout, and the parts of it that an agent needs.
FAILURES = {
    "go -v with testify": (
        "=== RUN   TestTax\n    tax_test.go:12: \n        \tError:      \tNot equal: \n"
        "        \t            \texpected: 19\n        \t            \tactual  : 20\n--- FAIL: TestTax (0.00s)\n",
        ["tax_test.go:12", "expected: 19", "actual  : 20", "FAIL: TestTax"],
    ),
    "go panic": (
        "panic: index out of range [3]\n\ngoroutine 1 [running]:\nmain.pick(...)\n\t/app/main.go:9 +0x1d\n",
        ["index out of range [3]", "/app/main.go:9"],
    ),
    "terraform": (
        "╷\n│ Error: Unsupported argument\n│ \n│   on main.tf line 4, in resource:\n│ \n│ No zone here.\n╵\n",
        ["Unsupported argument", "main.tf line 4", "No zone here."],
    ),
    "exception group": (
        '  | ExceptionGroup: jobs\n    |   File "jobs.py", line 3, in go\n    | Exception: no queue\n',
        ['"jobs.py", line 3', "Exception: no queue"],
    ),
    "rspec": (
        "  1) Cart adds tax\n     Failure/Error: expect(total).to eq(12)\n\n       expected: 12\n            got: 10\n"
        "     # ./spec/cart_spec.rb:8:in `block'\n\n9 examples, 1 failure\n",
        ["Cart adds tax", "got: 10", "cart_spec.rb:8", "9 examples, 1 failure"],
    ),
    "java": (
        "java.lang.IllegalStateException: closed\n\tat java.base/java.util.Scanner.next(Scanner.java:1)\n"
        "\tat shop.Cart.add(Cart.java:31)\nCaused by: java.io.IOException: disk\n",
        ["IllegalStateException: closed", "Cart.java:31", "IOException: disk"],
    ),
    "rustc": (
        "error[E0308]: mismatched types\n --> src/lib.rs:2:9\n  |\n2 | sum\n  | ^^^ expected `u32`, found `u64`\n"
        "error: could not compile `shop`\n",
        ["src/lib.rs:2:9: error[E0308]: mismatched types\n  expected `u32`, found `u64`", "could not compile"],
    ),
    "eslint": (
        "src/cart.js\n  3:7  error  'tax' is not defined  no-undef\n  9:1  warning  Unexpected var  no-var\n",
        ["src/cart.js:3:7: error 'tax' is not defined", "src/cart.js:9:1: warning Unexpected var"],
    ),
    "a place below its message": (
        "\n>> Issue: a shell is started\n   Severity: High\n   Location: ./job.py:4:0\n",
        ["./job.py:4:0: >> Issue: a shell is started"],
    ),
    "a flush diff": ("AssertionError: differs\n\n+ actual\n\n+ red\n- blue\n", ["+ red\n  - blue"]),
    "a table": ("\n 7 | nightly | failed\n", ["nightly | failed"]),
    "a long line": ("x " * 2000 + "fatal: quota reached " + "y " * 2000 + "\n", ["fatal: quota reached"]),
    "an exception without the word": (
        'Traceback (most recent call last):\n  File "net.py", line 2, in <module>\n    look()\nsocket.herror: 4\n',
        ['"net.py", line 2', "socket.herror: 4"],
    ),
}


@pytest.mark.parametrize("exit_code", [1, None])
@pytest.mark.parametrize("tool", FAILURES)
def test_failures_survive_in_the_middle_of_a_build(tool, exit_code):
    output, wanted = FAILURES[tool]
    summary = squeeze(BUILDING + output + BUILDING, exit_code=exit_code, outline=True)
    assert [part for part in wanted if part not in summary] == []
    assert "Compiling" not in summary


@given(
    st.sampled_from(sorted(NOISES)),
    st.sampled_from([0, 1, None]),
    st.lists(
        st.tuples(
            st.integers(0, 79),
            st.sampled_from(["src/m{}.c:4:2: error: no value", "FAILED case_{} here", "ValueError: bad size {}"]),
        ),
        min_size=1,
        max_size=4,
    ),
)
def test_planted_failures_survive_any_noise(noise, exit_code, planted):
    lines = NOISES[noise].split("\n")
    for position, form in planted:
        lines.insert(position, form.format(position))
    summary = squeeze("\n".join(lines), exit_code=exit_code, outline=True)
    for position, form in planted:
        assert all(part in summary for part in form.format(position).split(": "))


FRAGMENTS = [line for output, _ in FAILURES.values() for line in output.split("\n") if len(line) < 200]
FRAGMENTS += [
    *DIFF.split("\n")[:6],
    "commit 1",
    "Author: a",
    "Date: b",
    "=== FAILURES ===",
    "__ t __",
    "E  x",
    "{",
    "^",
]


@given(st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=20), max_size=40), st.sampled_from([0, 1]))
def test_any_text_is_shortened_or_left_alone(lines, exit_code):
    text = plain("\n".join(lines))
    summary = squeeze(text, exit_code=exit_code, outline=True)
    assert summary is None or len(summary) < len(text)


def test_pytest_sections_keep_the_id_place_and_reason_once():
    def section(name):
        return (
            f"____ {name} ____\n\n    def check():\n" + "        prepare()\n" * 30 + ">       load()\n\n"
            "tests/test_a.py:9: \n_ _ _ _\n.venv/site-packages/db/api.py:5: in load\n    dial()\n"
            "shop/db.py:7: in dial\n    raise OSError(reason)\nE   OSError: the database on port 5432 went away\n"
        )

    verdicts = "FAILED tests/test_a.py::TestCart::test_add - OSE...\nFAILED tests/test_a.py::test_pay[a b] - OSE...\n"
    output = (
        f"=== FAILURES ===\n{section('TestCart.test_add')}{section('test_pay[a b]')}=== short summary ===\n{verdicts}"
    )
    assert squeeze(f"{output}=== 2 failed in 1s ===\n", exit_code=1).split("\n") == [
        "FAILED tests/test_a.py::TestCart::test_add",
        "  tests/test_a.py:9 > load()",
        "  shop/db.py:7 > raise OSError(reason)",
        "  E OSError: the database on port 5432 went away",
        "FAILED tests/test_a.py::test_pay[a b]",
        "  … as in FAILED tests/test_a.py::TestCart::test_add",
        "2 failed in 1s",
    ]


def test_one_message_lists_all_its_places():
    output = "".join(f"cart.py:{n}: error: Function is missing a type annotation\n" for n in (3, 8, 21))
    assert squeeze(output) == "cart.py:3 cart.py:8 cart.py:21: error: Function is missing a type annotation"


def test_a_log_folds_repeats_and_tells_statuses_apart():
    statuses = {40: 500, 50: 500}
    log = "".join(f'[01/Mar/2025 10:00:00] "GET /o/{n} HTTP/1.1" {statuses.get(n, 200)} -\n' for n in range(10, 90))
    summary = squeeze(log)
    assert '"GET /o/40 HTTP/1.1" 500 - (×2; also /o/50)' in summary
    assert "200 - (×78 like this)" in summary


def test_a_failure_in_unknown_words_keeps_the_last_lines():
    assert squeeze(NOISES["unknown"] + "Zugriff verweigert\n", exit_code=2).endswith("Zugriff verweigert")


def test_too_many_findings_are_counted_and_the_total_is_kept():
    output = "".join(f"m.py:{n}: error: Name 'v{n}' is not defined\n" for n in range(2000)) + "Found 2000 errors\n"
    *shown, rest, total = squeeze(output, exit_code=1).split("\n")
    assert (rest, total) == (f"… {2000 - len(shown)} more findings", "Found 2000 errors")


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("python show.py", SOURCE),
        ("git diff", DIFF),
        ("cd web && sed -n 1,90p ci.txt", NOISES["tests"]),
        ("sh -c 'cat files.txt'", NOISES["listing"]),
        ("sqlite3 shop.db", "".join(f"{n},2025-03-01 10:00:00,paid\n" for n in range(80))),
    ],
)
def test_what_was_asked_for_to_be_read_stays_whole(command, output):
    assert squeeze(output, command=command, exit_code=0) is None
    assert squeeze(output, command=command, exit_code=0, outline=True)


@pytest.mark.parametrize("command", ["pytest | head -90", "tail app.log", 'git commit -m "$(cat <<EOF"'])
def test_a_viewer_in_the_command_is_not_always_reading(command):
    assert squeeze(NOISES["tests"], command=command, exit_code=0) == "(80 passing left out)"


def test_outlines_number_the_lines_to_recall():
    assert squeeze(SOURCE, outline=True).split("\n")[1:3] == ["1: def step_0", "23: def step_1"]
    assert squeeze(DIFF, outline=True) == "cart.py +90 -1 at 40 (output line 1)"


def test_git_log_and_status():
    entry = (
        "commit {}\nAuthor: Dev <d@example.com>\nDate:   Sat Mar 1 10:00:00 2025 +0000\n\n    Step {}\n\n    Why.\n\n"
    )
    log = entry.format("a" * 40, 2) + entry.format("b" * 40, 1) + "fatal: bad object\n"
    assert squeeze(log) == "aaaaaaaa [Dev] [Sat Mar 1 2025] Step 2\nbbbbbbbb Step 1\nfatal: bad object"
    untracked = "".join(f"\tout/f{n}.o\n" for n in range(300))
    status = f'On branch x\nUnmerged paths:\n  (use "git add")\n\tboth modified:   a.c\n\nUntracked files:\n{untracked}'
    assert "Unmerged paths: both modified a.c\nUntracked files: 300\nout/: f0.o f1.o" in squeeze(status)


def test_listings_trees_and_matches():
    rows = [f"-rw-r--r-- 1 me me 120 Mar  1 10:00 note {n}.txt" for n in range(30)]
    summary = squeeze("\n".join(["total 8", *rows, "ls: cannot open 'vault': Permission denied"]), exit_code=2)
    assert summary.startswith("30 entries\n./: note 0.txt")
    assert summary.endswith("'vault': Permission denied")
    tree = "shop\n├─┬ web@1\n" + "│ ├── leaf@2.0.0\n" * 200 + "│ └── UNMET DEPENDENCY db@3\n"
    assert squeeze(tree) == "shop\n├─┬ web@1\n… 201 deeper entries\nUNMET DEPENDENCY db@3"
    found = "a.py:1:def close(self):\na.py-2-    pass\n--\nb.py:7:def close(self):\n"
    assert squeeze(found, outline=True) == "a.py:1 b.py:7: def close(self):"


def test_json_gives_its_shape_and_every_failed_entry():
    jobs = [{"id": n, "status": "failed" if n in (30, 70) else "done", "error": None} for n in range(100)]
    shape, *failures = squeeze(json.dumps({"jobs": jobs}, indent=2)).split("\n")
    assert shape.startswith('{jobs: [{id: 0, status: "done", error: null}')
    assert failures == [f'$.jobs[{n}]: {{id: {n}, status: "failed", error: null}}' for n in (30, 70)]


def test_colours_and_redraws_become_plain_lines():
    assert plain("\x1b[31m10%\r20%\x1b[0m\r\n\x1b]8;;file:///a\x07a\x1b]8;;\x07\x07") == "10%\n20%\na"
