import decimal
import re
from decimal import Decimal

CENT = Decimal("0.01")


def cents(amount: Decimal) -> Decimal:
    return amount.quantize(CENT, decimal.ROUND_HALF_UP)


def number(text: object, what: str, form: str = r"[0-9]{1,9}(\.[0-9]{1,6})?") -> Decimal:
    if not isinstance(text, str) or not re.fullmatch(form, text):
        raise ValueError(f"{what} is not valid: {text}")
    return Decimal(text)


def line(item: object) -> tuple[str, Decimal, Decimal]:
    if not isinstance(item, dict) or "name" not in item:
        raise ValueError("each item needs a name")
    name = item["name"]
    quantity = number(item.get("quantity", "1"), f"the quantity of {name}", r"[1-9][0-9]{0,8}")
    return name, quantity, cents(quantity * number(item.get("price"), f"the price of {name}"))


def invoice(order: object, tax_rate: str) -> tuple[list[tuple[str, Decimal, Decimal]], dict[str, Decimal]]:
    if not isinstance(order, dict) or not isinstance(order.get("items"), list):
        raise ValueError("the order has no list of items")
    lines = [line(item) for item in order["items"]]
    subtotal = cents(sum((amount for _, _, amount in lines), Decimal(0)))
    discount = cents(subtotal * number(order.get("discount", "0"), "the discount") / 100)
    tax = cents((subtotal - discount) * number(tax_rate, "the rate of tax") / 100)
    return lines, {"subtotal": subtotal, "discount": discount, "tax": tax, "total": subtotal - discount + tax}
