"""The `pagelens` command. A subcommand's module loads only when it runs, so `--help` is quick."""

import os
from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from core.errors import Cancelled, PagelensError

if TYPE_CHECKING:
    from core.page.tab import Launcher

# Each name is a module of this package that holds a click command of the same name.
COMMANDS = {
    "detect": "Find a page's lists and tables, with no rules.",
    "facts": "Give the facts of a product, an article or any page about one thing.",
    "text": "Print the text that a person can see; explain what is hidden.",
    "learn": "Learn a recipe from example values.",
    "extract": "Apply a recipe or a template to pages.",
    "collect": "Gather a list over all of its pages.",
    "run": "Run a saved job again, and say what has changed.",
    "jobs": "List the saved jobs, or delete one.",
    "compare": "List the rows added, removed and changed between two exports.",
    "crawl": "List every URL of a site, with its broken links.",
    "snapshot": "Save a rendered page, to analyse it later.",
    "window": "Open the window (the default).",
}


class Host(NamedTuple):
    """The parts that need Qt, handed in from above. It is click's context object."""

    launch: "Launcher"
    open_window: Callable[[str | None, bool], int]


def _start_logging(_: click.Context, __: click.Parameter, verbose: bool) -> None:
    from core.logs import start_logging

    start_logging(verbose)


_verbose_option = click.option(
    "-v",
    "--verbose",
    is_flag=True,
    expose_value=False,
    callback=_start_logging,
    help="Explain each decision and wait on standard error.",
)


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"core.cli.{cmd_name}"), cmd_name)
        return (
            command
            if any(p.name == "verbose" for p in command.params)
            else _verbose_option(command)
        )

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if os.name == "nt":  # whose shells leave ~ to the program
            args = [os.path.expanduser(a) if a[:2] in ("~/", "~\\") else a for a in args]  # noqa: PTH111
        if args[:1] in (["-v"], ["--verbose"]) and args[1:]:
            args = [args[1], args[0], *args[2:]]
        if not args or args[0] not in (*COMMANDS, "-h", "--help", "--version"):
            if len([word for word in args if not word.startswith("-")]) > 1:
                ctx.fail(f"{args[0]!r} is none of the commands: {', '.join(COMMANDS)}.")
            args = ["window", *args]
        return super().parse_args(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        from core.cli.terminal import say
        from core.logs import explain

        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            say(str(Cancelled()))
            ctx.exit(1)
        except PagelensError as error:
            say(explain(error))
            ctx.exit(error.exit_status)
        except BrokenPipeError:  # the reader has all that it wants, as with `| head`
            ctx.exit(1)


@click.group(
    cls=Commands,
    subcommand_metavar="[SOURCE | RECIPE | COMMAND ...]",
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@click.version_option(package_name="pagelens", message="pagelens %(version)s")
def pagelens() -> None:
    """See a web page's records and hidden text, and turn them into data.

    Without a command, the window opens. A SOURCE is a URL, a saved page, a saved snapshot,
    or - for HTML on standard input.

    Exit status: 0 done; 1 failed; 2 wrong usage or a bad template; 3 results written, but
    incomplete or suspect.
    """
