"""Keeps each path or address that Schemathesis makes up within the server's own temporary folder."""

import schemathesis

PLACES = {"sources", "from", "file", "against", "examples", "records", "address", "queryAddress"}


def confined(value):
    if isinstance(value, list):
        return [confined(each) for each in value]
    return "./" + value.replace("/", "_").replace("..", "_") if isinstance(value, str) else value


@schemathesis.hook
def before_call(context, case, kwargs):
    if isinstance(case.body, dict):
        case.body = {name: confined(value) if name in PLACES else value for name, value in case.body.items()}
