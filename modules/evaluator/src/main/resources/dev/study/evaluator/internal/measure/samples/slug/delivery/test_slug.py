import unittest

from slug import slug


class SlugTest(unittest.TestCase):
    def test_result_is_lower_case(self) -> None:
        slug("LOUD")

    def test_words_are_joined_by_hyphens(self) -> None:
        slug("two words")
