"""Rewrites the built-in catalogue of prices, windows and output limits.

    pip install --upgrade genai-prices && pip install --upgrade --no-deps litellm
    python tools/refresh_catalog.py

Prices come from genai-prices where it lists the model by that name, else from litellm. Limits come from litellm.
Both are read as installed, and nothing is fetched.
"""

import json
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from decimal import Decimal
from importlib import import_module, metadata
from pathlib import Path
from typing import Any

Row = dict[str, Any]

FOLDER = Path(__file__).parent.parent / "modules/models/src/main/resources/dev/study/models/internal/provider/catalog"
TODAY = datetime.now(UTC).replace(minute=0, second=0, microsecond=0)

# Study's name for a provider, then genai-prices' and litellm's.
PROVIDERS = [
    ("openai", "openai", "openai"),
    ("anthropic", "anthropic", "anthropic"),
    ("gemini", "google", "gemini"),
    ("azure", None, "azure"),
    ("openrouter", "openrouter", None),
    ("groq", "groq", "groq"),
    ("deepseek", "deepseek", "deepseek"),
    ("mistral", "mistral", "mistral"),
    ("xai", "x-ai", "xai"),
    ("together", "together", "together_ai"),
    ("bedrock", None, "bedrock_mantle"),
]
# A rate's name in Study, then in genai-prices and litellm.
RATES = [
    ("input", "input_mtok", "input_cost_per_token"),
    ("output", "output_mtok", "output_cost_per_token"),
    ("cachedInput", "cache_read_mtok", "cache_read_input_token_cost"),
    ("cacheWrite", "cache_write_mtok", "cache_creation_input_token_cost"),
    ("cacheWriteLong", "cache_write_1h_mtok", "cache_creation_input_token_cost_above_1hr"),
]
WELL_KNOWN_AT_OPENROUTER = re.compile(r"(openai|anthropic|google|deepseek|x-ai|mistralai|meta-llama)/[^:]+")
NOT_BILLED_AS_TEXT = re.compile(r"audio|realtime|image|tts|live|voxtral|lyria|omni|container|^ft:|^together-ai-")


def number(value: Decimal) -> int | float:
    return int(value) if value == int(value) else float(round(value, 8))


def rate_row(tier: str, above: int, rates: dict[str, Decimal]) -> Row:
    return (
        ({"tier": tier} if tier else {})
        | ({"above": above} if above else {})
        | {k: number(v) for k, v in rates.items()}
    )


def at_size(price: Any, above: int) -> Decimal:
    if not hasattr(price, "tiers"):
        return Decimal(price)
    return Decimal([price.base, *(tier.price for tier in price.tiers if tier.start <= above)][-1])


def genai_rates(model: Any) -> Iterator[Row]:
    asked = [variant.when for variant in model.price_variants or [] if set(variant.when) <= {"service_tier", "speed"}]
    tiers = {"": {}} | {name: when for when in asked for name in when.values() if name != "default"}
    for tier, when in tiers.items():
        # A price that changes with the hour is taken at its highest.
        hourly = (model.get_prices(TODAY.replace(hour=hour), when) for hour in range(24))
        prices = vars(max(hourly, key=lambda price: at_size(vars(price).get("input_mtok") or 0, 0)))
        known = {ours: prices[theirs] for ours, theirs, _ in RATES if prices.get(theirs) is not None}
        for above in sorted({0} | {step.start for price in known.values() for step in getattr(price, "tiers", [])}):
            yield rate_row(tier, above, {name: at_size(price, above) for name, price in known.items()})


def litellm_rates(entry: Row) -> Iterator[Row]:
    sizes = {int(size) for key in entry for size in re.findall(r"^input_cost_per_token_above_(\d+)k_tokens$", key)}
    for tier in ("", "flex", "priority"):
        service = f"_{tier}" if tier else ""
        if f"input_cost_per_token{service}" not in entry:
            continue
        for size in sorted({0} | sizes):
            long = f"_above_{size}k_tokens" if size else ""
            rates = {}
            for ours, _, theirs in RATES:
                found = [
                    entry[key]
                    for key in (theirs + long + service, theirs + long, theirs + service, theirs)
                    if key in entry
                ]
                if found:
                    rates[ours] = found[0] * 1_000_000
            yield rate_row(tier, size * 1000, rates)


def priority_rates(rates: list[Row], entry: Row) -> Iterator[Row]:
    """A priority tier that only litellm lists, at its multiple of the standard rates."""
    if "input_cost_per_token_priority" in entry and not any(rate.get("tier") == "priority" for rate in rates):
        factor = entry["input_cost_per_token_priority"] / entry["input_cost_per_token"]
        for rate in rates:
            if "tier" not in rate:
                scaled = {name: Decimal(str(rate[name])) * factor for name, _, _ in RATES if name in rate}
                yield rate_row("priority", rate.get("above", 0), scaled)


def listed_as(provider: Any, name: str) -> Any:
    """The model of exactly that name, or of that name without its date. A looser match would be a guess."""
    model = provider.find_model(name) if provider else None
    if model is None:
        return None
    names = {model.id.lower()} | {
        getattr(rule, "equals", "").lower() for rule in getattr(model.match, "or_", [model.match])
    }
    return model if {name.lower(), re.sub(r"-\d{4}-?\d\d-?\d\d$", "", name)} & names else None


def facts(model: Any, entry: Row) -> Row | None:
    rates = list(genai_rates(model) if model else litellm_rates(entry))
    embeds = entry.get("mode") == "embedding"
    if not rates or not all(rate.get("input") and (embeds or rate.get("output")) for rate in rates):
        return None
    rates += list(priority_rates(rates, entry))
    if kept_long := entry.get("cache_creation_input_token_cost_above_12hr"):
        factor = kept_long / entry["cache_creation_input_token_cost"]
        for rate in rates:
            if "cacheWrite" in rate:
                rate.setdefault("cacheWriteLong", number(Decimal(str(rate["cacheWrite"])) * factor))
    per_thousand = (model and vars(model.get_prices(TODAY)).get("web_searches_kcount")) or 0
    search = max([Decimal(per_thousand) / 1000, *entry.get("search_context_cost_per_query", {}).values()])
    regional = entry.get("regional_processing_uplift_multiplier_us") or entry.get("provider_specific_entry", {}).get(
        "us"
    )
    row = {
        "window": max(int(entry.get("max_input_tokens") or 0), (model and model.context_window) or 0),
        "output": 0 if embeds else int(entry.get("max_output_tokens") or 0),
        "responsesOnly": entry.get("mode") == "responses",
        "rates": rates,
        "search": number(Decimal(search)),
        "regional": number(Decimal(regional or 0)),
    }
    return {key: value for key, value in row.items() if value}


def main() -> None:
    genai = {provider.id: provider for provider in import_module("genai_prices.data").providers}
    table = metadata.distribution("litellm").locate_file("litellm/model_prices_and_context_window_backup.json")
    litellm = json.loads(table.read_text(), parse_float=Decimal)
    sources = [f"{package} {metadata.version(package)} (MIT)" for package in ("genai-prices", "litellm")]
    FOLDER.mkdir(parents=True, exist_ok=True)
    for ours, in_genai, in_litellm in PROVIDERS:
        provider = genai.get(in_genai)
        entries: dict[str, Row] = {
            name.removeprefix(f"{in_litellm}/"): entry
            for name, entry in litellm.items()
            if in_litellm
            and entry.get("litellm_provider") == in_litellm
            and entry.get("mode") in ("chat", "responses", "embedding")
        }
        if ours in ("azure", "bedrock"):
            entries = {name: entry for name, entry in entries.items() if "/" not in name}  # the others name a region
        elif ours == "openrouter":
            entries = {model.id: {} for model in genai[ours].models if WELL_KNOWN_AT_OPENROUTER.fullmatch(model.id)}
        elif ours in ("anthropic", "groq"):
            entries = {model.id: {} for model in genai[ours].models} | entries
        names: dict[str, list[str]] = {}
        for name, entry in sorted(entries.items()):
            row = None if NOT_BILLED_AS_TEXT.search(name) else facts(listed_as(provider, name), entry)
            if row:
                names.setdefault(json.dumps(row, separators=(",", ":"))[1:], []).append(name)
        rows = ",\n".join(f'{{"names":{json.dumps(same)},{row}' for row, same in names.items())
        head = f'"date":"{TODAY.date()}","sources":{json.dumps(sources)}'
        (FOLDER / f"{ours}.json").write_text(f'{{{head},"models":[\n{rows}\n]}}\n')


if __name__ == "__main__":
    main()
