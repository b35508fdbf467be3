import pytest
from stack import Stack


def test_pops_the_newest():
    stack = Stack()
    stack.push(1)
    stack.push(2)
    assert stack.pop() == 2


def test_pop_of_nothing_raises():
    with pytest.raises(IndexError):
        Stack().pop()
