# mypy: disable-error-code="import-not-found, import-untyped, untyped-decorator"
import json
from typing import TextIO

import click
import pricing
import yaml


@click.command()
@click.argument("order", type=click.File(encoding="utf-8"))
@click.option("--tax", default="0", metavar="PERCENT", help="The rate of tax.")
@click.option("--format", "style", type=click.Choice(["text", "json"]), default="text", help="How to write it.")
@click.option("--output", type=click.File("w", encoding="utf-8", lazy=True), default="-", help="Where to write it.")
def main(order: TextIO, tax: str, style: str, output: TextIO) -> None:
    """Write the invoice for ORDER."""
    try:
        lines, sums = pricing.invoice(yaml.load(order, yaml.BaseLoader), tax)
    except yaml.YAMLError as error:
        raise click.ClickException("the order is not valid YAML") from error
    except ValueError as error:
        raise click.ClickException(str(error)) from error
    if style == "json":
        click.echo(json.dumps({name: str(amount) for name, amount in sums.items()}), output)
        return
    for name, quantity, amount in lines:
        click.echo(f"{quantity} x {name}: {amount}", output)
    for name, amount in sums.items():
        click.echo(f"{name.capitalize()}: {amount}", output)


if __name__ == "__main__":
    main()
