"""Captures real tools' output for squeeze.py: `python benchmarks/squeeze_capture.py FOLDER [GROUP...]`.

Each capture lists what must survive. That list comes from the tool's own machine-readable report, or from the
faults planted here, and never from the squeezer's patterns. Groups whose tool is not installed are skipped.
"""

import json
import random
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path
from xml.etree import ElementTree

STDLIB = Path(sysconfig.get_path("stdlib"))
PROJECT = Path(__file__).resolve().parents[1]


def shell(command, folder, stderr=subprocess.STDOUT):
    return subprocess.run(command, shell=True, cwd=folder, stdout=subprocess.PIPE, stderr=stderr, encoding="utf-8")


def capture(name, command, folder, must_keep=list):
    """`must_keep` runs afterwards and gives strings, or [file, line] pairs."""
    done = shell(command, folder)
    ran = {"command": command, "directory": str(folder), "exit_code": done.returncode}
    return {"name": name, "ran": ran, "output": done.stdout, "keep": must_keep()}


def write(folder, name, text):
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(text, encoding="utf-8")


def report(command, folder):
    return shell(command, folder, stderr=subprocess.DEVNULL).stdout


def python(folder):
    passing = "".join(f"def test_total_{n}():\n    assert sum([{n}, 1]) == {n + 1}\n\n" for n in range(120))
    write(folder, "test_sums.py", passing)
    write(folder, "test_shop.py", PYTEST_FAULTS)

    def junit():
        cases = ElementTree.parse(folder / "report.xml").iter("testcase")
        faults = [(case, fault) for case in cases for fault in case if fault.tag in ("failure", "error")]
        places = [re.search(r"(\S+\.py):(\d+): \w+$", fault.text) for _, fault in faults]
        return [
            *(case.get("name") for case, _ in faults),
            *(fault.get("message").split("\n")[0] for _, fault in faults if fault.tag == "failure"),
            *([place[1], int(place[2])] for place in places if place),
        ]

    for name, flags in (("pytest", ""), ("pytest-v", "-v"), ("pytest-q-short", "-q --tb=short")):
        yield capture(name, f"pytest {flags} --junitxml=report.xml", folder, junit)
    yield capture("pytest-passing", "pytest -v test_sums.py", folder, lambda: ["120 passed"])
    write(folder, "check_units.py", UNITTEST_FAULTS)
    planted = ["test_rounding", "2.67 != 2.68", "test_parse", "invalid literal for int()"]
    yield capture("unittest", "python -m unittest -v check_units", folder, lambda: planted)
    write(folder, "crash.py", CRASH)
    causes = ["Expecting value", "RuntimeError: settings are unreadable", ["crash.py", 5], ["crash.py", 7]]
    yield capture("traceback", "python crash.py", folder, lambda: causes)

    for name in ("shlex", "netrc", "sched"):
        shutil.copy(STDLIB / f"{name}.py", folder / f"old_{name}.py")
    ruff = "ruff check --isolated --select E,F,B,UP,SIM,RET old_*.py"

    def ruff_report():
        found = json.loads(report(f"{ruff} --output-format json", folder))
        return [*([Path(f["filename"]).name, f["location"]["row"]] for f in found), *(f["message"] for f in found)]

    yield capture("ruff", ruff, folder, ruff_report)
    mypy = "mypy --strict old_shlex.py old_netrc.py old_sched.py"

    def mypy_report():
        found = [json.loads(line) for line in report(f"{mypy} -O json", folder).splitlines() if line]
        errors = [f for f in found if f["severity"] == "error"]
        return [*([f["file"], f["line"]] for f in errors), *(f["message"] for f in errors)]

    yield capture("mypy", mypy, folder, mypy_report)
    yield capture(
        "pip", "python -m pip install --target site flask requests", folder, lambda: ["Successfully installed"]
    )
    conflict = "python -m pip install --target other flask==3.0.0 werkzeug==2.0.0 requests rich"
    yield capture("pip-conflict", conflict, folder, lambda: ["flask 3.0.0 depends on Werkzeug>=3.0.0"])


def gcc(folder):
    functions = (
        f'int scale_{n}(int count) {{\n  int spare;\n  printf("%s", count);\n  return count * {rate};\n}}\n'
        for n, rate in enumerate(["2", "rate", "3", "4", "limit", "5", "6", "7"])
    )
    write(folder, "scale.c", "#include <stdio.h>\n" + "".join(functions))
    write(folder, "order.cpp", CPP_FAULTS)
    for name, command in (("gcc", "gcc -Wall -c scale.c"), ("g++", "g++ -c order.cpp")):
        found = json.loads(shell(f"{command} -fdiagnostics-format=json", folder).stdout)
        found += [child for parent in found for child in parent.get("children", ())]
        faults = [f for f in found if f["kind"] in ("error", "warning")]
        places = [[f["locations"][0]["caret"]["file"], f["locations"][0]["caret"]["line"]] for f in faults]
        keep = places + [f["message"][:60] for f in faults]
        yield capture(name, command, folder, keep.copy)


def cargo(folder):
    write(folder, "Cargo.toml", '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n')
    write(folder, "src/lib.rs", RUST_FAULTS)
    records = map(json.loads, report("cargo build --message-format json", folder).splitlines())
    found = [r["message"] for r in records if r["reason"] == "compiler-message" and r["message"]["spans"]]
    places = [[span["file_name"], span["line_start"]] for f in found for span in f["spans"] if span["is_primary"]]
    yield capture("cargo-build", "cargo build", folder, lambda: places + [f["message"] for f in found])
    tests = (f"#[test]\nfn doubles_{n}() {{ assert_eq!({n} * 2, {n * 2 + (n in (7, 61))}); }}\n" for n in range(90))
    write(folder, "src/lib.rs", "".join(tests))
    planted = ["doubles_7", "doubles_61", "left: 122", "right: 123", ["src/lib.rs", 16], ["src/lib.rs", 124]]
    yield capture("cargo-test", "cargo test", folder, lambda: planted)


def javac(folder):
    methods = "".join(f"  int price{n}() {{ return rate{n % 3} * {n}; }}\n" for n in range(14))
    write(folder, "Shop.java", f'class Shop {{\n{methods}  int size() {{ return "big"; }}\n}}\n')
    planted = [*(["Shop.java", line] for line in range(2, 17)), "rate0", "rate1", "rate2", "String cannot be converted"]
    yield capture("javac", "javac Shop.java", folder, lambda: planted)


def mvn(folder):
    write(folder, "pom.xml", POM)
    planted = ["BUILD FAILURE", "maven-resources-plugin", "offline mode"]
    yield capture("mvn-offline", "mvn -B -e -o -Dmaven.repo.local=empty test", folder, lambda: planted)


def npm(folder):
    write(folder, "package.json", '{"name": "shop", "version": "1.0.0"}')
    install = "npm install --loglevel http --no-audit jest@29 typescript@5 eslint@8"
    yield capture("npm-install", install, folder, lambda: ["added"])
    checks = {5: "expect({id: 5, tags: ['a']}).toEqual({id: 5, tags: ['b']})", 40: "JSON.parse(undefined).size"}
    lines = (f"test('sums {n} items', () => {{ {checks.get(n, 'expect(1).toBe(1)')}; }});\n" for n in range(70))
    write(folder, "cart.spec.js", "".join(lines))
    planted = ["sums 5 items", "sums 40 items", '"b"', "SyntaxError", ["cart.spec.js", 6], ["cart.spec.js", 41]]
    yield capture("jest", "npx jest --verbose cart.spec.js", folder, lambda: planted)
    lines = (f"test('ships {n} boxes', () => assert.strictEqual({n}, {n + (n == 17)}));\n" for n in range(40))
    write(folder, "ship.mjs", "import test from 'node:test'; import assert from 'node:assert';\n" + "".join(lines))
    yield capture(
        "node-test", "node --test ship.mjs", folder, lambda: ["ships 17 boxes", "17 !== 18", ["ship.mjs", 19]]
    )
    write(
        folder, "cart.ts", "".join(f"export const size{n}: number = {'true' if n % 2 else '[1]'};\n" for n in range(40))
    )
    yield capture(
        "tsc", "npx tsc --noEmit --types jest cart.ts", folder, lambda: [["cart.ts", n] for n in range(1, 41)]
    )
    write(folder, "old.js", "".join(f"var spare{n} = missing{n % 4} == 1;\n" for n in range(20)))
    eslint = "npx eslint --no-eslintrc --rule 'no-undef: 2' --rule 'eqeqeq: 1' --rule 'no-unused-vars: 2' old.js"
    found = json.loads(report(f"{eslint} -f json", folder))[0]["messages"]
    keep = [*(["old.js", f["line"]] for f in found), *(f["message"].rstrip(".") for f in found)]
    yield capture("eslint", eslint, folder, keep.copy)
    yield capture("npm-ls", "npm ls --all", folder)
    yield capture("json", "npm ls --all --json --long", folder)


def git(folder):
    shell(f'git clone -q "{PROJECT}" .', folder)
    yield capture("git-log", "git log -60", folder)
    yield capture("git-log-stat", "git log --stat -25", folder)
    changed = report("git diff --name-only HEAD~8", folder).split()
    yield capture("git-diff", "git diff HEAD~8", folder, lambda: changed)
    shutil.copytree(STDLIB / "encodings", folder / "encodings", ignore=shutil.ignore_patterns("__pycache__"))
    yield capture("git-status", "git status -uall", folder)


def find(folder):
    yield capture("ls", "ls -la", STDLIB)
    yield capture("find", "find . -name '*.py' -not -path './site-packages/*' -not -path './test/*'", STDLIB)
    yield capture("grep", "grep -rn 'def close' asyncio logging multiprocessing --include=*.py", STDLIB)
    write(folder, "serve.py", SERVER)
    missing = [f"/gone-{n}.css" for n in random.Random(1).sample(range(400), 3)]
    yield capture("server-log", f"python serve.py {' '.join(missing)}", folder, lambda: missing)


def node(folder):
    write(folder, "package.json", '{"name": "shop", "version": "1.0.0"}')
    shell("npm install --no-audit mocha@10 vitest@2 esbuild pyright", folder)
    faults = {4: "assert.deepStrictEqual({a: 'red'}, {a: 'blue'})", 30: "null.size", 31: "throw new Error('no stock')"}
    tests = "".join(f"it('packs {n} crates', () => {{ {faults.get(n, '')} }});\n" for n in range(60))
    write(folder, "crate.test.mjs", f"import assert from 'node:assert';\n{tests}")
    planted = [*(f"packs {n} crates" for n in faults), *(["crate.test.mjs", n + 2] for n in faults)]
    planted += ["red", "blue", "reading 'size'", "no stock"]
    yield capture("mocha", "npx mocha crate.test.mjs", folder, planted.copy)
    yield capture("vitest", "npx vitest run --globals --reporter verbose", folder, planted.copy)
    write(folder, "it.mjs", "import {it} from 'node:test'; globalThis.it = it;")
    yield capture(
        "node-spec", "node --test --test-reporter spec --import ./it.mjs crate.test.mjs", folder, planted.copy
    )
    write(folder, "app.js", "".join(f"import part{n} from './part{n}.js'; part{n}();\n" for n in range(6)))
    write(folder, "old.js", "".join(f"console.log(typeof size{n} === 'strnig');\n" for n in range(6)))
    missing = [*(f"./part{n}.js" for n in range(6)), *(["app.js", n + 1] for n in range(6))]
    yield capture("esbuild", "npx esbuild --bundle app.js old.js --outdir=out --log-limit=0", folder, missing.copy)
    shutil.copy(STDLIB / "smtplib.py", folder / "mail.py")
    found = json.loads(report("npx pyright --outputjson mail.py", folder))["generalDiagnostics"]
    keep = [*(["mail.py", f["range"]["start"]["line"] + 1] for f in found), *(f["message"][:40] for f in found)]
    yield capture("pyright", "npx pyright mail.py", folder, keep.copy)


def make(folder):
    for n in range(40):
        write(folder, f"part{n}.c", f"int part{n}(void) {{ return {n}; }}\n")
    write(folder, "main.c", "int tax(void); int fee(void);\nint main(void) { return tax() + fee(); }\n")
    rule = "shop: $(patsubst %.c,%.o,$(wildcard *.c))\n\t$(CC) -o $@ $^\n"
    write(folder, "Makefile", f"CFLAGS = -g -O1 -Wall -Wextra\n{rule}")
    yield capture("make-link", "make", folder, lambda: ["`tax'", "`fee'", ["main.c", 2], "Error 1"])
    overflow = "#include <stdlib.h>\nint main(void) {\n  int *cells = malloc(8);\n  return cells[5];\n}\n"
    write(folder, "overflow.c", overflow)
    planted = ["heap-buffer-overflow", ["overflow.c", 3], ["overflow.c", 4]]
    yield capture("sanitizer", "gcc -g -fsanitize=address overflow.c && ./a.out", folder, planted.copy)


def uv(folder):
    shutil.copy(STDLIB / "netrc.py", folder / "old.py")
    shutil.copy(STDLIB / "shlex.py", folder / "older.py")
    pylint = "uv tool run -q pylint old.py older.py"
    found = json.loads(report(f"{pylint} -f json", folder))
    keep = [*([f["path"], f["line"]] for f in found), *(f["message"][:40] for f in found)]
    yield capture("pylint", pylint, folder, keep.copy)
    write(
        folder,
        "risky.py",
        "import os, pickle\n" + "".join(f"os.system(job{n}); pickle.loads(b{n})\n" for n in range(5)),
    )
    found = json.loads(report("uv tool run -q bandit -q -f json risky.py", folder))["results"]
    issues = [*(["risky.py", f["line_number"]] for f in found), *(f["issue_text"][:40] for f in found)]
    yield capture("bandit", "uv tool run -q bandit risky.py", folder, issues.copy)


PYTEST_FAULTS = """import json, logging, urllib.request, pytest

@pytest.fixture
def database():
    raise ConnectionError("no database on this port")

def test_invoice():
    assert {"net": 10, "tax": 2, "lines": [1, 2]} == {"net": 10, "tax": 3, "lines": [1, 2]}

def test_settings():
    logging.warning("reading settings")
    json.loads("{broken")

def test_address():
    urllib.request.Request("shop/items")

def test_orders(database):
    pass

@pytest.mark.parametrize("size", range(8))
def test_sizes(size):
    print("size is", size)
    assert size % 3 != 2
"""
UNITTEST_FAULTS = """import unittest
class Prices(unittest.TestCase):
    def test_rounding(self):
        self.assertEqual(round(2.675, 2), 2.68)
    def test_parse(self):
        int("ten")
for n in range(60):
    setattr(Prices, f"test_band_{n}", lambda self: None)
"""
CRASH = """import asyncio, json
async def load(depth):
    if depth: return await load(depth - 1)
    try:
        json.loads("[1,]")
    except ValueError as error:
        raise RuntimeError("settings are unreadable") from error
asyncio.run(load(5))
"""
CPP_FAULTS = """#include <algorithm>
#include <iostream>
#include <vector>
struct Order { int id; };
int main() {
  std::vector<Order> orders(2);
  std::sort(orders.begin(), orders.end());
  std::cout << orders[0];
}
"""
RUST_FAULTS = """use std::collections::HashMap;
pub fn total(prices: Vec<u32>) -> u32 { let sum: u64 = prices.iter().sum::<u32>(); sum }
pub fn moved(name: String) -> usize { let other = name; name.len() + other.len() }
pub fn first(items: &mut Vec<u32>) -> u32 { let head = &items[0]; items.push(1); *head }
pub fn label(count: u32) -> String { count.to_text() }
pub fn rate() -> f32 { tax_rate * 2.0 }
"""
POM = """<project><modelVersion>4.0.0</modelVersion><groupId>shop</groupId><artifactId>shop</artifactId>
<version>1</version></project>
"""
SERVER = """import http.client, http.server, sys, threading
server = http.server.HTTPServer(("127.0.0.1", 0), http.server.SimpleHTTPRequestHandler)
threading.Thread(target=server.serve_forever, daemon=True).start()
for n in range(400):
    connection = http.client.HTTPConnection(*server.server_address)
    connection.request("GET", f"/gone-{n}.css" if f"/gone-{n}.css" in sys.argv else f"/serve.py?page={n}")
    connection.getresponse().read()
"""

if __name__ == "__main__":
    destination = Path(sys.argv[1])
    for group in (python, gcc, cargo, javac, mvn, npm, git, find, node, make, uv):
        if shutil.which(group.__name__) and group.__name__ in (sys.argv[2:] or [group.__name__]):
            with tempfile.TemporaryDirectory() as scratch:
                for result in group(Path(scratch)):
                    write(destination, f"{result['name']}.json", json.dumps(result))
                    print(result["name"], f"exit {result['ran']['exit_code']}, {len(result['output'])} characters")
