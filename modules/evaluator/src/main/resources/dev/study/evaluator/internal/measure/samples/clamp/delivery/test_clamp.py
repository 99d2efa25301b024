import unittest

from clamp import clamp


class ClampTest(unittest.TestCase):
    def test_low(self) -> None:
        self.assertEqual(clamp(-4, 0, 10), 0)

    def test_high(self) -> None:
        self.assertEqual(clamp(14, 0, 10), 10)
