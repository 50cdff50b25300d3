"""The `pith` command. This module only declares it: whatever a command needs is imported when it runs."""

import gc
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from pith import __version__, process
from pith.errors import PithError

F = TypeVar("F", bound=Callable[..., Any])


def main() -> None:
    process.start()
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="replace", newline="\n")  # type: ignore[union-attr]
    try:
        pith(prog_name="pith")
    except PithError as error:
        sys.exit(str(error))
    finally:
        gc.freeze()  # Collecting on the way out would only delay the exit.


def _reply_options(command: F) -> F:
    budget = click.option("--budget", type=click.IntRange(0), metavar="BYTES", help="Most to print; 0 for no limit.")
    return budget(click.option("--json", "as_json", is_flag=True, help="Print the whole result as JSON.")(command))


def _choice(*names: str) -> click.Choice[str]:
    return click.Choice(names, case_sensitive=False)


_question = click.option("-q", "--query", "question", default="", metavar="QUESTION", help="Show what answers this.")
_offset = click.option("--offset", type=click.IntRange(0), default=0, metavar="N", help="Go on from an earlier reply.")


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="pith %(version)s")
def pith() -> None:
    """Search the web and read pages, getting the passages that answer in a few kilobytes."""


@pith.command()
@click.argument("query", nargs=-1, required=True)
@click.option("-n", "count", type=click.IntRange(1, 20, clamp=True), default=5, help="Number of results.")
@click.option("--recency", type=_choice("day", "week", "month", "year"), help="Only results this recent.")
@click.option("--domain", "domains", multiple=True, help="Keep to a domain; -name excludes it. Can be repeated.")
@click.option("--provider", default="", metavar="NAME", help="Ask this provider alone.")
@click.option("--read", is_flag=True, help="Also read the result pages.")
@_reply_options
def search(query: tuple[str, ...], **options: Any) -> None:
    """Search the web."""
    from pith.cli import web

    web.run(web.search, text=" ".join(query), **options)


@pith.command()
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True, type=click.Path(readable=False))
@_question
@click.option(
    "--mode", type=_choice("readable", "full", "raw"), default="readable", help="Main content, all, or the body."
)
@_offset
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Save all of it, unframed.")
@_reply_options
def read(**options: Any) -> None:
    """Read URLs, files, or - for standard input."""
    from pith.cli import web

    web.run(web.read, **options)


@pith.command()
@click.argument("search_id", metavar="ID")
@_question
@_offset
@_reply_options
def show(**options: Any) -> None:
    """Show what a search left out, or ask it something else."""
    from pith.cli import web

    web.run(web.show, **options)


@pith.command()
@click.argument("provider")
def login(provider: str) -> None:
    """Save a provider's key, typed unseen or piped in."""
    from pith.commands import logins

    service = logins.keyed(provider)
    if sys.stdin.isatty():
        typed = click.prompt(f"{service.title} key", hide_input=True, err=True)
    else:
        typed = sys.stdin.buffer.read(8192).decode(errors="replace")
    click.echo(logins.login(service, typed))


@pith.command()
@click.argument("provider")
def logout(provider: str) -> None:
    """Remove the key that login saved."""
    from pith.commands import logins

    click.echo(logins.logout(logins.keyed(provider)))


@pith.command(context_settings={"ignore_unknown_options": True})
@click.argument("name", required=False)
@click.argument("value", required=False)
@click.option("--unset", is_flag=True, help="Put NAME back to its default.")
def config(name: str | None, value: str | None, unset: bool) -> None:
    """Show all settings, show one, or save one."""
    from pith.commands import configuration

    if name and (unset or value is not None):
        click.echo(configuration.change(name, None if unset else value or None))
    else:
        click.echo(configuration.value_of(name) if name else configuration.overview())


@pith.command()
def clean() -> None:
    """Delete stored pages and searches. Keys and settings stay."""
    from pith.commands import configuration

    click.echo(configuration.clean())


@pith.command()
def doctor() -> None:
    """Test the settings, the network and each provider."""
    from pith.cli import web

    web.doctor()


@pith.command()
def mcp() -> None:
    """Serve the tools over MCP on standard input and output."""
    from pith import mcp

    mcp.main()


@pith.command()
@click.argument("shell", type=_choice("bash", "zsh", "fish"))
def completion(shell: str) -> None:
    """Print a shell completion script."""
    from click.shell_completion import shell_complete

    shell_complete(pith, {}, "pith", "_PITH_COMPLETE", f"{shell}_source")
