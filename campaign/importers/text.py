"""Turns a file into text, however it was saved."""

import codecs
from typing import IO

from engine.core.refusals import Invalid

MOST_BYTES = 5_000_000
_MARKS = [
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
]


def read_text(file: IO[bytes], noun: str = "file") -> str:
    data = file.read(MOST_BYTES + 1)
    if len(data) > MOST_BYTES:
        raise Invalid(f"The {noun} is larger than {MOST_BYTES // 1_000_000} MB.", field="file")
    for encoding in _likely_encodings(data):
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if not text.strip():
            raise Invalid(f"The {noun} is empty.", field="file")
        return text
    raise Invalid(f"The {noun} is not text. Save it as UTF-8 and try again.", field="file")


def _likely_encodings(data: bytes) -> list[str]:
    if marked := [encoding for mark, encoding in _MARKS if data.startswith(mark)]:
        return marked[:1]
    if 0 in data[:2]:
        return ["utf-16-be" if data[0] == 0 else "utf-16-le"]
    return ["utf-8-sig", "cp1252"]
