"""Fills in the OpenAPI schema from the command registry and the msgspec types."""

from copy import deepcopy
from typing import Any

import msgspec

from campaign.api.errors import Error
from campaign.api.shapes import ReplyFields
from engine.core.commands import commands

Schema = dict[str, Any]
COMMAND_PATH = "/api/v1/campaigns/{slug}/commands/{name}/"
_REF = "#/components/schemas/{name}"
_used: list[type] = [Error, ReplyFields]


def shape(kind: type, *, many: bool = False) -> Schema:
    _used.append(kind)
    ref = {"$ref": _REF.format(name=kind.__name__)}
    return {"type": "array", "items": ref} if many else ref


def add_commands(result: Schema, **context: object) -> Schema:
    """Gives each command a path of its own, in place of the one route that serves them all."""
    registry = commands()
    refs, components = msgspec.json.schema_components(
        [*registry.values(), *_used], ref_template=_REF
    )
    result["components"]["schemas"] = components
    pattern = result["paths"].pop(COMMAND_PATH)["post"]
    pattern["parameters"] = [each for each in pattern["parameters"] if each["name"] != "name"]
    for (name, kind), ref in zip(registry.items(), refs, strict=False):
        body = _without_tag(components[ref["$ref"].rpartition("/")[2]])
        body["properties"] |= components["ReplyFields"]["properties"]
        result["paths"][COMMAND_PATH.replace("{name}", name)] = {
            "post": deepcopy(pattern)
            | {
                "operationId": name,
                "summary": kind.title,
                "description": f"{kind.help()} Role: {kind.role}.",
                "tags": [f"commands: {name.partition('.')[0]}"],
                "requestBody": {
                    "required": True,
                    "content": {"application/json": {"schema": body}},
                },
            }
        }
    refused = {"application/json": {"schema": {"$ref": _REF.format(name="Error")}}}
    for path in result["paths"].values():
        for operation in path.values():
            operation["responses"]["4XX"] = {
                "description": "Nothing was written.",
                "content": refused,
            }
    return result


def request_shape(kind: type, **more_properties: Schema) -> Schema:
    """The fields of a command that has a route of its own."""
    body = _without_tag(msgspec.json.schema(kind)["$defs"][kind.__name__])
    body["properties"] |= more_properties
    return body


def _without_tag(schema: Schema) -> Schema:
    """The route names the command, so the body need not."""
    body = deepcopy(schema)
    del body["properties"]["type"]
    body["required"].remove("type")
    return body
