"""`pagelens [SOURCE or RECIPE]`."""

import click


@click.command()
@click.argument("source", metavar="[SOURCE or RECIPE]", required=False)
@click.option("--online", is_flag=True, help="Let saved pages use the network.")
@click.pass_context
def window(context: click.Context, source: str | None, online: bool) -> None:
    """Open the window."""
    context.exit(context.obj.open_window(source, online))
