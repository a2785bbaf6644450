"""Totals for orders and refunds."""

from decimal import ROUND_HALF_EVEN, ROUND_HALF_UP, Decimal

CENT = Decimal("0.01")


def refund_total(lines):
    rounded = [line.quantize(CENT, ROUND_HALF_UP) for line in lines]
    return sum(rounded, Decimal(0))


def order_total(lines):
    return sum(lines, Decimal(0)).quantize(CENT, ROUND_HALF_EVEN)
