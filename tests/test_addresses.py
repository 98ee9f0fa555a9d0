import pytest

from triage.addresses import Patterns, address_of, canonical, is_same_address


@pytest.mark.parametrize(
    ("first", "second", "is_same"),
    [
        ("07700 900123", "Mum <+44 7700 900123>", True),
        ("00447700900123", "+447700900123", True),
        ("447700900123", "+447700900123", True),
        ("447700900123", "07700900123", True),
        ("(212) 555-0123", "+12125550123", True),
        ("12125550123", "+12125550123", True),
        ("89161234567", "+79161234567", True),
        ("0612345678", "+390612345678", True),
        ("+12125550123", "+13125550123", False),
        ("+447700900123", "+917700900123", False),
        ("2125550123", "3125550123", False),
        ("5550123", "+12125550123", False),
        ("80411", "+4480411", False),
        ("ANN@example.com", "Ann <ann@Example.com>", True),
    ],
)
def test_spellings_of_one_sender(first, second, is_same):
    first, second = address_of(first), address_of(second)
    assert is_same_address(first, second) == is_same_address(second, first) == is_same


def test_a_national_number_takes_the_one_international_spelling_that_fits():
    assert canonical(["07700900123", "+447700900123", "a@b.example"])["07700900123"] == "+447700900123"
    assert canonical(["07700900123", "+447700900123", "+917700900123"])["07700900123"] == "07700900123"


def test_the_more_particular_pattern_wins():
    patterns = Patterns({"ann@example.com": 1, "list:choir.example.org": 2, "@example.com": 3, "07700900123": 4})
    senders = [
        ("ann@example.com", "choir.example.org"),
        ("bo@example.com", "choir.example.org"),
        ("bo@example.com", ""),
    ]
    senders += [("+447700900123", ""), ("bo@notexample.com", ""), ("", "")]
    assert [patterns.match(*sender) for sender in senders] == [1, 2, 3, 4, None, None]
