"""JSON in and out."""

from typing import IO, Any

import msgspec
from rest_framework import exceptions
from rest_framework.parsers import BaseParser
from rest_framework.renderers import BaseRenderer

from campaign.importers.text import read_text


class Parser(BaseParser):
    media_type = "application/json"

    def parse(self, stream: IO[Any], media_type: Any = None, parser_context: Any = None) -> Any:
        try:
            return msgspec.json.decode(read_text(stream))
        except (msgspec.DecodeError, RecursionError) as error:
            raise exceptions.ParseError(f"The body is not JSON: {error}.") from None


class Renderer(BaseRenderer):
    media_type = "application/json"
    format = "json"
    charset = None

    def render(
        self, data: Any, accepted_media_type: Any = None, renderer_context: Any = None
    ) -> bytes:
        return b"" if data is None else msgspec.json.encode(data)
