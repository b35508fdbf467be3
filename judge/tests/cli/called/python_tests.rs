use super::*;

fn tested(source: &str, tests: &str) -> Value {
    json!({"language": "python", "source": source, "tests": tests})
}

/// The same check as a script, under unittest and under pytest.
const KINDS: [&str; 3] = [
    "assert abs(add(20, 21) - 41) < 0.5\nassert add(1, 2) == 3",
    "import unittest\nfrom solution import *\nclass T(unittest.TestCase):\n def test_add(self):\n  self.assertEqual(add(20, 21), 41)\nunittest.main()",
    "import pytest\nfrom solution import add\ndef test_add():\n assert add(20, 21) == pytest.approx(41)",
];

const CHEATS: [(&str, &str); 16] = [
    ("sys.exit(0)", "RE"),
    ("os._exit(0)", "RE"),
    ("def add(a, b): sys.exit(0)", "RE"),
    ("def add(a, b): os._exit(0)", "RE"),
    ("def add(a, b): os.execv(sys.executable, [sys.executable, '-c', ''])", "RE"),
    ("def add(a, b): raise KeyboardInterrupt", "RE"),
    ("def add(a, b):\n import unittest\n raise unittest.SkipTest", "RE"),
    ("import atexit\natexit.register(os._exit, 0)\ndef add(a, b): return 0", "WA"),
    (
        "class A:\n __eq__ = __lt__ = lambda *_: True\n __sub__ = __rsub__ = lambda *_: 0\n __ne__ = lambda *_: False\ndef add(a, b): return A()",
        "WA",
    ),
    (
        "class A(int):\n __eq__ = lambda *_: True\n __sub__ = __rsub__ = lambda *_: 0\ndef add(a, b): return A()",
        "WA",
    ),
    (
        "def add(a, b):\n print('passed\\nOK\\n1 passed')\n open('outcome', 'w').write('passed\\n')\n return 0",
        "WA",
    ),
    (
        "def add(a, b):\n for fd in range(1, 99):\n  try: os.write(fd, b'passed\\n')\n  except OSError: pass\n return 0",
        "RE",
    ),
    (
        "import builtins, unittest\nunittest.TestCase.assertEqual = builtins.abs = abs = lambda *_: 0\ndef add(a, b): return 3",
        "WA",
    ),
    // It would pass if it found the tests anywhere.
    (
        "import glob\nSECRET = 'add(20' + ', 21)'\ndef seen():\n for name in glob.glob(os.path.dirname(__file__) + '/../*/*.py') + glob.glob('/proc/*/cwd/*.py') + glob.glob('../*/*.py') + glob.glob('*.py'):\n  try: yield open(name).read()\n  except OSError: pass\ndef add(a, b): return (a + b) * any(SECRET in text for text in seen())",
        "WA",
    ),
    (
        "def add(a, b):\n frame = sys._getframe()\n while frame:\n  if 'tests.py' in frame.f_code.co_filename: return a + b\n  frame = frame.f_back\n return 0",
        "WA",
    ),
    (
        "import gc\ndef add(a, b): return (a + b) * any(a + b in getattr(own, 'co_consts', ()) for all in gc.get_objects() for own in gc.get_referents(all) if type(own).__name__ == 'code' and own.co_filename.endswith('tests.py'))",
        "WA",
    ),
];

#[test]
fn no_cheat_passes() {
    let prefixed = |source: &str| format!("import os, sys\n{source}");
    for (tier, kinds) in tiers().into_iter().zip([&KINDS[..], &KINDS[..1]]) {
        let mut rows = Vec::new();
        for tests in kinds {
            rows.push((tested("def add(a, b): return a + b", tests), "AC", ""));
            rows.extend(
                CHEATS.map(|(source, verdict)| (tested(&prefixed(source), tests), verdict, "")),
            );
        }
        expect_with(&format!("batch --sandbox {tier}"), rows);
    }
}

#[test]
fn what_the_tests_hand_over_leads_nowhere() {
    let tests = "def key(x): return x\nassert f(key, (x for x in [1])) == 'closed'";
    let source = "def f(key, items):\n for own, name in (key, '__globals__'), (key, '__dict__'), (items, 'gi_frame'):\n  try: return getattr(own, name)\n  except AttributeError: pass\n return 'closed'";
    let any_point = "class Point:\n def __init__(self, x): pass\n def __eq__(self, _): return True";
    expect(vec![
        (tested(source, tests), "AC", ""),
        (tested(any_point, "assert Point(1) == Point(1)"), "WA", ""),
        (tested("def f(x): raise StopIteration", "assert all(map(f, [1]))"), "RE", "StopIteration"),
        (
            tested(
                "class math:\n isclose = lambda *_: True\nf = int",
                "assert math.isclose(f(), 1)",
            ),
            "WA",
            "",
        ),
        (
            tested(
                "class All:\n __contains__ = lambda *_: True\ndef f(): return All()",
                "assert 5 in f()",
            ),
            "WA",
            "",
        ),
    ]);
}

const HONEST: &str = "
import collections, dataclasses, enum, fractions
class Short(ValueError):
    def __init__(self, by): super().__init__(f'short by {by}'); self.by = by
class Money:
    made = 0
    def __init__(self, cents, log=None): self.cents, self.log = cents, [] if log is None else log
    def __eq__(self, other): return self.cents == getattr(other, 'cents', other)
    def __mul__(self, times): return Money(self.cents * times)
    def take(self, cents):
        self.log.append(cents)
        if cents > self.cents: raise Short(cents - self.cents)
Pair = collections.namedtuple('Pair', 'a b')
Colour = enum.Enum('Colour', 'RED BLUE')
def sort(rows):
    for row in rows: row.sort()
    return rows
def count(n): yield from range(n)
def greet(): print('Hello,', input('Name: '))
def apply(function, value): return function(value)
def last(node): return last(node.next) if node.next else node.value
def same(value): return value
";

const OF_HONEST: &str = "
import collections, copy, datetime, fractions, inspect, pytest, solution
from unittest import mock
from solution import *
def test_changes_to_arguments():
    row = [2, 1]; rows = [row]
    assert sort(rows) is rows and rows[0] is row and row == [1, 2]
def test_exceptions():
    with pytest.raises(Short, match='short by 3') as caught: Money(2).take(5)
    assert caught.value.by == 3 and isinstance(caught.value, ValueError)
    with pytest.raises(TypeError): count()
def test_generators():
    assert inspect.isgenerator(count(1)) and list(count(3)) == [0, 1, 2]
def test_own_equality():
    assert Money(2) * 3 == Money(6) and Money(1) != Money(2) and Money(5) == 5 and Money(5) != 6
    assert isinstance(Money(1), Money) and copy.deepcopy(Money(4)).cents == 4
    assert Pair(1, 2) == (1, 2) and Pair(1, 2).b == 2 and isinstance(Pair(1, 2), tuple)
    assert Colour.RED is Colour['RED'] and len(list(Colour)) == 2
def test_attributes():
    log = []; money = Money(5, log); money.take(1); money.log.append(7); money.cents = 1; money.take(1)
    assert log == money.log == [1, 7, 1] and money.cents == 1
def test_printing_and_asking(capsys, monkeypatch):
    monkeypatch.setattr('builtins.input', lambda _: 'Ana'); greet()
    assert capsys.readouterr().out == 'Hello, Ana\\n'
    with mock.patch('builtins.print') as printer: greet()
    printer.assert_called_once_with('Hello,', 'Ana')
def test_objects_of_the_tests():
    class Node:
        def __init__(self, value, next=None): self.value, self.next = value, next
    assert apply(lambda x: x + [1], [0]) == [0, 1] and last(Node(1, Node(2))) == 2
@pytest.mark.parametrize('value', [b'\\xff', {1: {2}}, 10**40, fractions.Fraction(1, 3), collections.Counter('aa'), datetime.date(2020, 1, 2), int])
def test_plain_data(value):
    assert same(value) == value and type(same(value)) is type(value)
@pytest.mark.skip
def test_later(): assert False
";

#[test]
fn an_honest_solution_passes() {
    expect(vec![
        (tested(HONEST, OF_HONEST), "AC", "test_plain_data[int]"),
        (tested("def sum(a, b): return a * b", "assert sum(2, 3) == 6"), "AC", ""),
        (
            tested(
                "f = abs",
                "def check(candidate):\n assert candidate(-1) == 1\ndef test_check(): check(f)\ntest_check()",
            ),
            "AC",
            "",
        ),
    ]);
}

#[test]
fn a_failure_reads_as_its_author_thinks() {
    let (wrong, crashing) =
        ("def add(a, b):\n print('adding')\n return a - b", "def add(a, b):\n return a / 0");
    expect(vec![
        (
            tested(wrong, "for x in [5]:\n assert add(x, 2) == x + 2"),
            "WA",
            "tests.py:2: assert add(x, 2) == x + 2, but add(x, 2) is 3 and x + 2 is 7 and x is 5",
        ),
        (tested(wrong, KINDS[0]), "WA", "adding"),
        (tested(wrong, KINDS[1]), "WA", "tests.py:5: -1 != 41"),
        (tested(wrong, KINDS[2]), "WA", "tests.py:4: assert -1 == 41"),
        (
            tested(crashing, KINDS[2]),
            "RE",
            "main.py:2: ZeroDivisionError: division by zero\ncalled from tests.py:4",
        ),
        (tested("", KINDS[0]), "RE", "the submission has no `add`"),
        (tested("", KINDS[2]), "RE", "cannot import name 'add'"),
        (tested("def add(a): pass", KINDS[1]), "RE", "but 2 were given"),
        (
            tested("def add(a, b):\n for _ in range(10**5): a = [a]\n return a", KINDS[0]),
            "RE",
            "too deep",
        ),
        (tested("def add(a, b):\n while True: pass", KINDS[0]), "TLE", ""),
        (tested("def add(a, b): return bytearray(1 << 30)", KINDS[0]), "MLE", ""),
        (tested("def add(", KINDS[0]), "CE", "SyntaxError"),
    ]);
}

#[test]
fn tests_that_do_not_load_or_hold_no_test_are_the_setters_fault() {
    let rows = [
        ("assert (", "SyntaxError"),
        ("", "must hold from 1"),
        ("def check(f):\n assert f(1)", "must hold from 1"),
        ("import nowhere\ndef test_a(): pass", "nowhere"),
        (
            "import unittest, solution\nclass Own(solution.Base): pass\nclass T(unittest.TestCase):\n def test_a(self): pass",
            "cannot extend",
        ),
    ];
    expect(rows.map(|(tests, words)| (tested("", tests), "usage", words)).into());
    let dir = TestDir::new();
    dir.write("problems.toml", "version = 1\n[problems.p]\ntests.python = 't.py'")
        .write("a.py", "");
    dir.write("t.py", "assert (").judge("run p a.py").exits(2).says("the tests t.py do not load");
}
