"""Files that leave the server."""

from django.http import HttpRequest, StreamingHttpResponse

from campaign.log.archive import export_lines
from campaign.reading import Reader
from campaign.views.access import campaign_page
from engine.core.refusals import Forbidden
from engine.model.seats import ALL_SEEING


@campaign_page
def backup(request: HttpRequest, reader: Reader) -> StreamingHttpResponse:
    return backup_response(reader)


def backup_response(reader: Reader) -> StreamingHttpResponse:
    if reader.sight != ALL_SEEING:
        raise Forbidden("A backup holds every secret, so it takes a referee with full sight.")
    return StreamingHttpResponse(
        export_lines(reader.campaign),
        content_type="application/jsonl",
        headers={"Content-Disposition": f'attachment; filename="{reader.campaign.slug}.jsonl"'},
    )
