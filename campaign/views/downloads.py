"""Files that leave the server."""

from collections.abc import Iterator

from django.http import HttpRequest, StreamingHttpResponse

from campaign.log.archive import export_lines
from campaign.reading import Reader
from campaign.views.access import campaign_page
from engine.core.refusals import Forbidden
from engine.model.seats import ALL_SEEING


@campaign_page
def backup(request: HttpRequest, reader: Reader) -> StreamingHttpResponse:
    return backup_response(reader)


@campaign_page
def own_copy(request: HttpRequest, reader: Reader) -> StreamingHttpResponse:
    return copy_response(reader)


def copy_response(reader: Reader) -> StreamingHttpResponse:
    return _download(f"{reader.campaign.slug}-view", export_lines(reader.campaign, reader.sight))


def backup_response(reader: Reader) -> StreamingHttpResponse:
    if reader.sight != ALL_SEEING:
        raise Forbidden("A backup holds every secret, so it takes a referee with full sight.")
    return _download(reader.campaign.slug, export_lines(reader.campaign))


def _download(name: str, lines: Iterator[bytes]) -> StreamingHttpResponse:
    return StreamingHttpResponse(
        lines,
        content_type="application/jsonl",
        headers={"Content-Disposition": f'attachment; filename="{name}.jsonl"'},
    )
