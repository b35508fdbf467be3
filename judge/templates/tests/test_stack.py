import unittest

from stack import Stack


class StackTest(unittest.TestCase):
    def test_starts_empty(self):
        self.assertEqual(len(Stack()), 0)

    def test_pops_the_newest(self):
        stack = Stack()
        stack.push(1)
        stack.push(2)
        self.assertEqual(stack.pop(), 2)

    def test_pop_of_nothing_raises(self):
        with self.assertRaises(IndexError):
            Stack().pop()
