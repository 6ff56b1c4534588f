"""Bytes become the text that was typed."""

import pytest

from parsheet.runtime.files import decode

TEXTS = ["Glück", "£", "name: £5", "a,b\n£1,€2\n", "name: Café “Noël”, 5 × 3\r\n", "BM,A,K\n", "", "1"]  # noqa: RUF001


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", TEXTS)
def test_short_texts(text, encoding):
    assert decode(text.encode(encoding), "f") == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16-le", "utf-16-be"])
def test_the_only_accent_is_at_the_end_of_a_long_file(encoding):
    text = "A,K,Q\n" * 60_000 + "Glück\n"
    assert decode(text.encode(encoding), "f") == text
