"""The templates of the pages."""

import jinja2


def environment() -> jinja2.Environment:
    """Users' text is escaped, and a name that is not defined is an error."""
    return jinja2.Environment(
        loader=jinja2.PackageLoader("deadheat.report"),
        bytecode_cache=jinja2.FileSystemBytecodeCache(pattern="deadheat-%s"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
